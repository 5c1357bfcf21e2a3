//! What is kept of a text that may hold secrets. Every secret here is made up.

use std::borrow::Cow;

use andon_text::{REDACTED, excerpt, redact, redact_json};

/// One a line. `SECRET` stands for the secret, and `↵` for a new line.
const WAYS: &str = include_str!("secrets.txt");
const ORDINARY: &str = include_str!("ordinary.txt");

fn lines(list: &str) -> impl Iterator<Item = String> {
    list.lines().map(|line| line.replace('↵', "\n"))
}

/// The same on every run.
fn random_text(alphabet: &[&str], length: usize, seed: &mut u64) -> String {
    let mut next = || {
        *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        alphabet[(*seed >> 33) as usize % alphabet.len()]
    };
    (0..length).map(|_| next()).collect()
}

#[test]
fn a_secret_is_hidden_by_where_it_stands() {
    let mut faults = Vec::new();
    // None of these has a shape that gives it away.
    for secret in ["hunter22", "0123456789abcdef0123456789abcdef", "Tr0ub4dor-3"] {
        for line in lines(WAYS).map(|way| way.replace("SECRET", secret)) {
            let safe = redact(&line);
            let cuts = (8..line.len()).map(|limit| excerpt(&line, limit));
            if safe.contains(&secret[..5])
                || redact(&safe) != safe
                || cuts.into_iter().any(|cut| cut.contains(&secret[..5]))
            {
                faults.push(format!("{safe} / {}", redact(&safe)));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn only_the_secret_is_hidden() {
    for (line, expected) in [
        ("API_KEY=abc PGPASSWORD='d e' run", "API_KEY=# PGPASSWORD='#' run"),
        ("run --token abc --client-secret=\"d\\\"e\" -v", "run --token # --client-secret=\"#\" -v"),
        ("curl -H 'Authorization: Basic abc' u", "curl -H 'Authorization: #' u"),
        ("curl -su me:abc 'https://h/?key=d&e=f'", "curl -su # 'https://h/?key=#&e=f'"),
        (r#"run '{"password": "abc", "a": 1}'"#, r##"run '{"password": "#", "a": 1}'"##),
        ("psql postgres://me:a@c@h/db; mysql -pabc", "psql postgres://#@h/db; mysql -p#"),
        ("sshpass -p abc ssh -p 22 h", "sshpass -p # ssh -p 22 h"),
        ("echo -n abc | docker login -u me && ls", "echo -n # | docker login -u me && ls"),
        ("cat > a <<'E' && b\nabc\nE\nc", "cat > a <<'E' && b\nE\nc"),
        ("`mysql -pabc` failed.\nTry again.", "`mysql -p#` failed.\nTry again."),
        ("`run --token 'ab…` failed 3 times.", "`run --token '#…` failed 3 times."),
        ("psql postgres://me:ab…", "psql postgres://#"),
    ] {
        assert_eq!(redact(line), expected.replace('#', REDACTED));
    }
}

#[test]
fn a_secret_is_hidden_by_its_shape() {
    // Put together here, so that secret scanners do not take them for real ones.
    let hex = "0a1b2c3d".repeat(4);
    let pem = ["BEGIN", "END"].map(|edge| format!("-----{edge} RSA PRIVATE KEY-----"));
    for secret in [
        ["ghp", &"aB3".repeat(12)].join("_"),
        ["sk", "proj", &hex].join("-"),
        ["xoxb", "1234567890", "abcdefghij"].join("-"),
        ["shpat", &hex].join("_"),
        ["AKIA", "ABCDEFGHIJKLMNOP"].concat(),
        ["eyJhbGciOiJub25lIn0", "eyJzdWIiOiJtZSJ9", "c2ln"].join("."),
        pem.join("\nabc\n"),
        "Rk4v9Xp2mQz7Lw".into(),
        "q8Lm/Zx3Tn+Vb7Kd2Hs9/Wf4Jc6Pg1Ry5Ne0Ut8Ba".into(),
        "k3j9x2m7q1w8z5v4n6b0p2r7".into(),
    ] {
        assert_eq!(redact(&format!("./run '{secret}' now")), "./run '[redacted]' now");
    }
}

#[test]
fn a_scrambled_word_is_hidden_where_the_text_speaks_of_secrets() {
    assert_eq!(redact("s3cr3tw0rd is not a valid token"), "[redacted] is not a valid token");
    assert_eq!(redact("./deploy -p s3cr3tw0rd"), "./deploy -p [redacted]");
    assert_eq!(redact("job s3cr3tw0rd has ended"), "job s3cr3tw0rd has ended");
}

#[test]
fn nearly_every_random_key_is_hidden() {
    let letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    let (alphabet, mut seed) = (Vec::from_iter(letters.split_inclusive(|_| true)), 1);
    for (length, least) in [(16, 800), (24, 930), (32, 960), (48, 985)] {
        let keys = (0..1000).map(|_| random_text(&alphabet, length, &mut seed));
        let hidden = keys.filter(|key| redact(key) == REDACTED).count();
        assert!(hidden >= least, "{hidden} of 1000 with {length} characters");
    }
}

#[test]
fn ordinary_text_is_left_alone() {
    let changed = lines(ORDINARY).filter_map(|line| match redact(&line) {
        Cow::Owned(safe) => Some(safe),
        Cow::Borrowed(_) => None,
    });
    assert_eq!(changed.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn every_field_of_json_is_redacted_but_those_that_name_files() {
    let json = r#"{"new":["a \"b\" TOKEN=c",{"path":"TOKEN=d"},"TOKEN=e"],"n":1,"TOKEN=f":"é"}"#;
    let safe = r##"{"new":["a \"b\" TOKEN=#",{"path":"TOKEN=d"},"TOKEN=#"],"n":1,"TOKEN=#":"é"}"##;
    assert_eq!(redact_json(json), safe.replace('#', REDACTED));
}

#[test]
fn a_name_that_is_compared_later_survives_however_random() {
    let json = r#"{"from":"fix-Rk4v9Xp2mQz7Lw","cursors":{"Rk4v9Xp2mQz7Lw":1},
        "new":"Rk4v9Xp2mQz7Lw/Rk4v9Xp2mQz7Lw/Rk4v9Xp2mQz7Lw"}"#;
    assert_eq!(redact_json(json), json);
}

#[test]
fn no_text_is_too_broken() {
    let pieces = "token·password·key·pass·curl·mysql·echo·set·-p·-u·--·<<·<<<·<(·$(·$·://·@·@tcp(·\
                  =·:· · · ·\n·\\·\"·'·`·|·>·é·…·a1·Authorization·-----BEGIN·[redacted]·/·?·{·}";
    let (alphabet, mut seed) = (Vec::from_iter(pieces.split('·')), 1);
    for _ in 0..20_000 {
        let text = random_text(&alphabet, 12, &mut seed);
        let text = text + " ";
        let json = serde_json::to_string(&text).unwrap();
        assert_eq!(serde_json::from_str::<String>(&redact_json(&json)).unwrap(), redact(&text));
        redact_json(&text);
    }
}
