//! A scratch machine: a home, a git repository to work in, and a checkout of the plugin.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

use super::isolation::client;
use super::session::Session;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

pub(crate) struct Project {
    pub(super) scratch: TempDir,
    /// The repository that sessions work in.
    pub repo: PathBuf,
    /// Kept between sessions. Its name has a space, as some people's do.
    pub home: PathBuf,
    /// The plugin's files, with the binary under test where a release build would be.
    pub checkout: PathBuf,
}

impl Project {
    pub(super) fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let folder = |name: &str| {
            fs::create_dir_all(scratch.path().join(name)).unwrap();
            scratch.path().join(name)
        };
        symlink(client(), folder("bin").join("claude")).unwrap();
        fs::copy(binary(), folder("checkout/target/release").join("andon")).unwrap();
        folder("tmp");
        let (repo, home, checkout) = (folder("repo"), folder("my home"), folder("checkout"));
        let project = Self { scratch, repo, home, checkout };

        let mut copy = project.command("cp");
        copy.current_dir(SOURCE).arg("-RP");
        copy.args([
            ".claude-plugin",
            ".codex-plugin",
            "plugin.json",
            "agents",
            "bin",
            "hooks",
            "skills",
        ]);
        succeed(copy.arg(&project.checkout));
        project.git(&["init", "--initial-branch=main"]);
        project.commit();
        project
    }

    /// The folder that holds all the others.
    pub(crate) fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Says yes to the client's question whether the repository is to be trusted.
    pub(crate) fn trust(&self) {
        let repo = self.repo.to_str().unwrap();
        let state = serde_json::json!({ "projects": { repo: { "hasTrustDialogAccepted": true } } });
        fs::create_dir_all(self.home.join(".claude")).unwrap();
        fs::write(self.home.join(".claude/.claude.json"), state.to_string()).unwrap();
    }

    /// Starts describing a run of the client. Finish with `play`.
    pub(crate) fn session(&self) -> Session<'_> {
        Session::new(self)
    }

    /// Writes a file in the repository.
    pub(crate) fn write(&self, path: &str, text: &str) {
        let path = self.repo.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Gives the client and andon these files of managed settings. Only this test sees them.
    pub(crate) fn manage(&self, files: &[(&str, &str)]) {
        let layer = self.scratch.path().join("etc");
        for (name, text) in files {
            let path = layer.join("claude-code").join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let layers = format!("lowerdir={}:/etc", layer.display());
        succeed(self.command("mount").args(["-t", "overlay", "overlay", "-o", &layers, "/etc"]));
    }

    /// Commits everything in the repository.
    pub(crate) fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message=Save"]);
    }

    pub(crate) fn git(&self, args: &[&str]) -> String {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
        succeed(self.command("git").args(identity).args(args))
    }

    /// Runs andon as from a terminal whose PATH has `claude` and nothing else. It must succeed.
    pub(crate) fn andon(&self, args: &[&str]) -> String {
        succeed(&mut self.andon_command(args))
    }

    pub(crate) fn andon_command(&self, args: &[&str]) -> Command {
        let mut andon = self.command(binary());
        andon.env("PATH", self.scratch.path().join("bin")).args(args);
        andon
    }

    /// Runs a command of the client's, such as `plugin list`. It must succeed.
    pub(crate) fn claude(&self, args: &[&str]) -> String {
        succeed(self.command(client()).args(args))
    }

    /// A command in the repository that sees nothing of the real environment.
    pub(crate) fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(&self.repo)
            .stdin(Stdio::null())
            .env_clear()
            .env("PATH", "/usr/local/bin:/usr/bin:/bin")
            .env("SHELL", "/bin/bash")
            .env("HOME", &self.home)
            .env("TMPDIR", self.scratch.path().join("tmp"))
            .env("CLAUDE_CONFIG_DIR", self.home.join(".claude"))
            .env("ANTHROPIC_API_KEY", "dummy")
            // Nothing listens here. A session replaces it with its scripted API.
            .env("ANTHROPIC_BASE_URL", "http://127.0.0.1:9")
            .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
            .env("OPENAI_API_KEY", "dummy")
            .env("DISABLE_AUTOUPDATER", "1");
        command
    }
}

/// `ANDON_BIN` puts a released or installed binary to the same tests.
fn binary() -> String {
    std::env::var("ANDON_BIN").unwrap_or(env!("CARGO_BIN_EXE_andon").into())
}

/// Returns the standard output of a command that must succeed.
pub(crate) fn succeed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let stdout = String::from_utf8_lossy(&stdout).into_owned();
    assert!(
        status.success(),
        "{command:?}: {status}\n{stdout}{}",
        String::from_utf8_lossy(&stderr)
    );
    stdout
}
