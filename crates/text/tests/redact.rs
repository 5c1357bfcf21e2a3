//! What the journal keeps of a command line.

use std::borrow::Cow;

use andon_text::redact;

#[test]
fn secrets_are_hidden() {
    // Put together here, so that secret scanners do not take them for real ones.
    let token = ["ghp", &"aB3".repeat(12)].join("_");
    let key =
        ["BEGIN", "END"].map(|edge| format!("-----{edge} RSA PRIVATE KEY-----")).join("\nabc\n");
    for (line, expected) in [
        ("API_KEY=abc PGPASSWORD='d e' run", "API_KEY=# PGPASSWORD='#' run"),
        ("run --token abc --client-secret=\"d\\\"e\" -v", "run --token # --client-secret=\"#\" -v"),
        (
            "curl -H 'Authorization: Basic abc' -H \"X-Api-Key: d\" u",
            "curl -H 'Authorization: #' -H \"X-Api-Key: #\" u",
        ),
        (
            "curl -su me:abc 'https://h/?access_token=d&e=f'",
            "curl -su # 'https://h/?access_token=#&e=f'",
        ),
        (r#"curl -d '{"password": "abc", "a": 1}'"#, r##"curl -d '{"password": "#", "a": 1}'"##),
        ("psql postgres://me:a@c@h/db; mysql -pabc", "psql postgres://#@h/db; mysql -p#"),
        (&format!("echo {token} | login"), "echo # | login"),
        (&format!("echo '{key}' > k"), "echo '#' > k"),
        ("cat > a <<'E' && b\nabc\nE\nc", "cat > a <<'E' && b\nE\nc"),
    ] {
        assert_eq!(redact(line), expected.replace('#', "[redacted]"));
        assert_eq!(redact(&redact(line)), redact(line));
    }
}

#[test]
fn ordinary_commands_are_left_alone() {
    for line in [
        "git show 3f786850e387550fdab836ed7e6dc881de23001b",
        "git push -u origin sk-add-a-rather-long-branch-name; mkdir -p a; docker run -u 1:1 b",
        "git commit -m 'auth: refresh the token: it expires'",
        "KEY_FILE=a MAX_TOKENS=5 TOKEN=$OTHER run --password-stdin --key=2",
        "pytest tests/test_auth.py::TestToken::test_password; cargo test auth::token",
        "python -c 'sorted(a, key=len)'; grep 'TOKEN=' .env; git clone ssh://git@h/a",
    ] {
        assert!(matches!(redact(line), Cow::Borrowed(_)), "{}", redact(line));
    }
}
