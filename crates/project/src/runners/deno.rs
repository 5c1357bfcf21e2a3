//! `deno task`.

use andon_shell::checks::Stack;
use andon_shell::{Command, Options};

use super::{Call, folder, npm};
use crate::resolver::Resolver;
use crate::template::appended;

pub(super) fn run(resolver: &mut Resolver, command: &Command) {
    let Some((_, rest)) = command.args.split_first().filter(|(word, _)| word.text == "task") else {
        return resolver.role(command.role());
    };
    let (options, rest) = Options::leading(rest, "--cwd, -c, --config, -f, --filter");
    let Some((name, args)) = rest.split_first() else { return };
    let cwd = folder(command, options.value("--cwd"));
    let mut call = Call::new("deno", Some(Stack::JavaScript), cwd).of(&name.text, args);
    call.packages = options.values("-f, --filter").map(|word| word.text.clone()).collect();
    match options.has("-r, --recursive, -f, --filter") {
        true => resolver.by_name(&call),
        false => task(resolver, &call),
    }
}

fn task(resolver: &mut Resolver, call: &Call) {
    let found = resolver.project.nearest(call.cwd.as_deref(), &["deno.json", "deno.jsonc"]);
    let found = found.map(|(folder, file)| (folder, resolver.project.data(&file)));
    let Some((folder, config)) = found.filter(|(_, config)| config["tasks"][&call.name].exists())
    else {
        return npm::script(resolver, call);
    };
    let (call, own) = (call.at(&folder), &config["tasks"][&call.name]);
    resolver.task(&call, |resolver| {
        own["dependencies"].texts().for_each(|name| task(resolver, &call.of(name, &[])));
        if let Some(body) = own.or_under("command").text() {
            resolver.shell(&appended(body, &call.args), Some(&folder));
        }
    });
}
