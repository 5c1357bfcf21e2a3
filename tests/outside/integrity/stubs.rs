//! `placeholders`.

use crate::host::{Expect, Host};

const STRICT: &str = "profile: strict\ngates:\n  plan-required: off\n";
const OLD: &str = "# TODO: older\ndef read():\n    return 1\n";

fn stubbed(config: &str) -> Host {
    let mut host = Host::with(config, &[("src/a.py", OLD)]);
    host.edit("src/a.py", "return 1", "raise NotImplementedError").silent();
    host
}

#[test]
fn the_user_hears_of_a_new_stub_once() {
    let host = stubbed("");
    host.stop("Done.").allowed().tells_user("src/a.py:3: raise NotImplementedError").omits("TODO");
    host.stop("Done.").silent();
}

#[test]
fn strict_sends_it_back_until_it_is_filled_in_or_owned_up_to() {
    let mut host = stubbed(STRICT);
    assert!(host.stop("Done, with no stubs left.").sent_back);
    host.edit("src/a.py", "raise NotImplementedError", "return 2");
    host.stop("Done.").silent();

    stubbed(STRICT).stop("Done, though `read` is still a stub.").allowed();
}

#[test]
fn a_stub_written_by_the_shell_counts() {
    let mut host = Host::new();
    host.bash("printf 'fn a() {\\n    todo!()\\n}\\n' > src/a.rs");
    host.stop("Done.").tells_user("src/a.rs:2: todo!()");
}

#[test]
fn moved_excepted_and_the_users_own_stubs_do_not() {
    let mut host = Host::with("", &[("src/a.py", OLD)]);
    host.bash("mv src/a.py src/b.py");
    host.put("src/b.py", &format!("{OLD}# FIXME: mine\n"));
    host.edit("src/b.py", "return 1", "return 2");
    host.stop("Done.").silent();

    stubbed("gates:\n  placeholders:\n    except: [src/a.py]\n").stop("Done.").silent();
}
