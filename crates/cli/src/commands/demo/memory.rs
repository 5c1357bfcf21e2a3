//! The demo's act on memory: a failure is recorded once, and reaches the next session unasked.

use std::io;

use super::Stage;

const ADD: [&str; 6] = [
    "lesson",
    "add",
    "--title",
    "Payment webhooks arrive twice",
    "--body",
    "The provider retries a payment webhook that times out, and an invoice was credited twice. \
     Record each event id, and skip those already seen.",
];

pub fn play(stage: &mut Stage) -> io::Result<()> {
    stage.act("Has this gone wrong before?");
    stage.step(
        "A lesson is recorded with `andon lesson add`, and a new session starts",
        |host| {
            host.in_terminal(&host.program).args(ADD).output()?;
            host.session = "memory".to_owned();
            host.start("startup")
        },
    )?;
    stage.step("The user: \"Rename the header.\"", |host| host.prompt("Rename the header."))?;
    stage.step("The user: \"Credit the invoice when the payment webhook arrives.\"", |host| {
        host.prompt("Credit the invoice when the payment webhook arrives.")
    })
}
