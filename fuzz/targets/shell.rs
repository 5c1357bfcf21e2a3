#![no_main]

use std::path::Path;

use andon_shell::Place;

libfuzzer_sys::fuzz_target!(|line: &str| {
    let cwd = Path::new("/project");
    let script = andon_shell::parse(line, Place { cwd, home: Some(Path::new("/home/dev")) });
    let writes = script.changes().writes;
    assert!(writes.iter().all(|write| write.path.is_absolute()));
    assert!(!script.changes().read_only || writes.is_empty());
    script.commands.iter().for_each(|command| _ = command.role());
    andon_shell::parse_powershell(line, Place { cwd, home: None }).changes();
    _ = script.git_steps();
    _ = andon_shell::search::of_script(&script, cwd);
    andon_text::redact(line);
});
