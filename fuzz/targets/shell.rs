#![no_main]

use std::path::Path;

use andon_shell::Place;

libfuzzer_sys::fuzz_target!(|line: &str| {
    let cwd = Path::new("/project");
    let script = andon_shell::parse(line, Place { cwd, home: Some(Path::new("/home/dev")) });
    let writes = script.writes();
    assert!(writes.iter().all(|write| write.path.is_absolute()));
    assert!(!script.is_read_only() || writes.is_empty());
    script.trial();
    script.commands.iter().for_each(|command| _ = command.git_step());
    _ = andon_shell::search::of_script(&script, cwd);
    andon_shell::redact(line);
});
