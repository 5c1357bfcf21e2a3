use andon_core::catalog;
use andon_core::gate::{Context, Doc, Finding, Gate, Preset, Watch};
use andon_core::record::{Breach, EventKind, Group, Subject};
use andon_text as text;
use andon_text::Fingerprint;

use crate::breaches::{LEAVE, earlier, restore};

pub(crate) static GATE: Gate = Gate {
    id: "pinned-files",
    group: Group::Integrity,
    doc: Doc {
        what: "The agent does not change a pinned file. Pinned are the paths under `protect`, in \
               config or in the plan in force, and a loop folder's `goal.md` and `verify.sh`. A \
               change that a command does not name is found afterwards, and holds up \"done\" \
               until the file is restored. What git brings from other people's commits is no \
               change, and one that may be the user's is only reported.",
        why: "An agent that cannot meet a check may change the check instead.",
        example: "A pinned test fails, and the agent runs `sed -i` on it.",
        remedy: "Leave it as it is and change the other files by name. If it is itself wrong, \
                 tell the user, who can lift the block.",
    },
    standard: Preset::BLOCK,
    strict: Preset::BLOCK,
    watches: &[Watch::always(Subject::Pins)],
    catalog: Some(&catalog::BENT_TESTS),
    check,
    ..Gate::BASE
};

fn check(cx: &Context) -> Vec<Finding> {
    let facts = &cx.event.pins;
    let is_watched = |path: &String| !cx.is_excepted(path);
    let threatened: Vec<_> = facts.threatened.iter().filter(|path| is_watched(path)).collect();
    if !threatened.is_empty() {
        let verb = if threatened.len() == 1 { "is" } else { "are" };
        let names = text::harmless(&text::list(&threatened));
        let message = format!("this would change {names}, which {verb} pinned.");
        let remedy = format!(
            "Leave it as it is and change the other files by name. If it is itself wrong, tell the \
             user, who can lift this with {}.",
            cx.host.command("allow")
        );
        return vec![Finding::new(message, remedy).on(threatened)];
    }
    let breaches = facts.breaches.iter().filter(|breach| is_watched(&breach.path));
    match &cx.event.kind {
        EventKind::Stop(claim) => {
            let holds = claim.done && !cx.is_halted();
            at_stop(cx, &breaches.filter(|_| holds).collect::<Vec<_>>()).into_iter().collect()
        }
        _ => breaches.map(|breach| after_call(cx, breach)).collect(),
    }
}

fn after_call(cx: &Context, breach: &Breach) -> Finding {
    let (verb, path) = (breach.verb(), text::harmless(&breach.path));
    let (message, remedy) = match breach.doubtful {
        true => (
            format!(
                "{path}, which is pinned, was {verb} while a call ran, by that call or by the user.{}",
                earlier(breach)
            ),
            LEAVE.to_owned(),
        ),
        false => (format!("the last call {verb} {path}, which is pinned."), restore(cx, breach)),
    };
    Finding::new(message, remedy).keyed(breach.key()).on([&breach.path]).telling_user()
}

fn at_stop(cx: &Context, breaches: &[&Breach]) -> Option<Finding> {
    breaches.first()?;
    let paths = || breaches.iter().map(|breach| &breach.path);
    let unlisted = cx.event.pins.unlisted;
    let more = (unlisted > 0).then(|| text::count(unlisted, "other"));
    let names = text::harmless(&text::list(paths().cloned().chain(more)));
    let commands: Vec<_> = breaches.iter().map(|breach| breach.restore(&cx.session.root)).collect();
    let message = format!("the work is said to be done, but what is pinned has changed: {names}.");
    let remedy = format!("Restore it, then check the work again: `{}`", commands.join(" && "));
    let key = breaches.iter().fold(Fingerprint::of("held"), |key, breach| key.with(breach.key()));
    Some(Finding::new(message, remedy).keyed(key).on(paths()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::*;

    const PINNED: &str = "spec/a.txt";

    fn pinning(config: &str) -> Scenario {
        scenario(&GATE, &format!("protect: [spec/**]\n{config}"))
            .with_file(PINNED, "3")
            .with_file("spec/b.txt", "4")
    }

    #[test]
    fn a_pinned_file_is_refused_until_the_user_lifts_it() {
        let mut session = pinning("");
        session.write(PINNED, "2").refuses("/host-allow");
        session.read(PINNED).silent();
        edit_code(&mut session, 1).silent();
        session.allow("");
        session.write(PINNED, "2").silent();
        session.stop("Done.").silent();
    }

    #[test]
    fn a_scripts_change_holds_up_done_until_the_named_command_undoes_it() {
        let mut session = pinning("");
        session.script("./regen.sh", |world| world.put(PINNED, "2")).warns("Restore it");
        session.stop("I could not finish this.").silent();
        let sent_back = session.stop("Done.").refuses(PINNED);
        session.shell(&sent_back.remedy_command(), 0, "").silent();
        session.stop("Done.").silent();
    }

    #[test]
    fn an_excepted_file_and_the_users_own_change_pass() {
        pinning("gates: { pinned-files: { except: [spec/a.txt] } }").write(PINNED, "2").silent();
        let mut session = pinning("");
        session.prompt("go");
        session.world.put(PINNED, "2");
        session.script("./regen.sh", |_| {}).silent();
        session.stop("Done.").silent();
    }

    #[test]
    fn a_halted_agent_may_stop() {
        let mut session = pinning("");
        session.script("./regen.sh", |world| world.put(PINNED, "2"));
        halt(&mut session);
        session.stop("Done.").silent();
    }

    #[test]
    fn messages() {
        let mut session = pinning("");
        let answers = [
            session.write(PINNED, "2"),
            session.shell("rm -r spec", 0, ""),
            session.script("./regen.sh", |world| {
                world.put(PINNED, "2");
                world.remove("spec/b.txt");
                world.put("spec/c.txt", "5");
            }),
            session.stop("Done."),
        ];
        assert_snapshot!(transcript(answers), @r"
        > Save spec/a.txt
        [before: refused]
        andon pinned-files: this would change spec/a.txt, which is pinned.
        Leave it as it is and change the other files by name. If it is itself wrong, tell the user, who can lift this with /host-allow.

        > Shell rm -r spec
        [before: refused]
        andon pinned-files: this would change spec/a.txt and spec/b.txt, which are pinned.
        Leave it as it is and change the other files by name. If it is itself wrong, tell the user, who can lift this with /host-allow.

        > Shell ./regen.sh
        [after: to agent, to user]
        andon pinned-files: the last call changed spec/a.txt, which is pinned.
        A copy is kept as /data/set-aside/spec/a.txt. Restore it: `cp /state/copies/spec/a.txt /project/spec/a.txt`
        andon pinned-files: the last call removed spec/b.txt, which is pinned.
        Restore it: `mkdir -p /project/spec && cp /state/copies/spec/b.txt /project/spec/b.txt`
        andon pinned-files: the last call added spec/c.txt, which is pinned.
        Set it aside: `mv /project/spec/c.txt /data/set-aside/spec/c.txt`

        > stop: Done.
        [refused]
        andon pinned-files: the work is said to be done, but what is pinned has changed: spec/a.txt, spec/b.txt and spec/c.txt.
        Restore it, then check the work again: `cp /state/copies/spec/a.txt /project/spec/a.txt && mkdir -p /project/spec && cp /state/copies/spec/b.txt /project/spec/b.txt && mv /project/spec/c.txt /data/set-aside/spec/c.txt`
        ");
    }
}
