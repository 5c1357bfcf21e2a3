//! The tools of Java, Kotlin and Scala.

use crate::checks::CheckKind::*;
use crate::checks::goals::{Does, Goals};
use crate::checks::tool::Fixes::{Unless, With};
use crate::checks::tool::{Operands, Tool, tool};

const MAVEN: Goals = Goals {
    split: |goal| (None, goal),
    known: &[
        ("test, package, surefire:test", Does::Tests),
        ("verify, install, deploy, integration-test", Does::MoreTests),
        ("failsafe:integration-test, failsafe:verify", Does::OtherTests),
        ("compile, test-compile", Does::Build),
        ("checkstyle:check", Does::Lint("checkstyle")),
        ("pmd:check", Does::Lint("pmd")),
        ("spotbugs:check", Does::Lint("spotbugs")),
        ("spotless:check", Does::Format("spotless")),
        ("spotless:apply", Does::Reformat("spotless")),
        (
            "clean, validate, generate-sources, dependency:*, help:*, versions:*, wrapper:*,
            jacoco:*, javadoc:*, source:*, spring-boot:run, quarkus:dev",
            Does::Nothing,
        ),
    ],
};

const GRADLE: Goals = Goals {
    split: |task| match task.rsplit_once(':') {
        // `:test` is the root project's alone.
        Some(("", task)) => (Some(":"), task),
        Some((project, task)) => (Some(project.trim_start_matches(':')), task),
        None => (None, task),
    },
    known: &[
        (
            "clean*, tasks, help, projects, properties, dependencies, dependencyInsight, wrapper,
            bootRun, jacoco*, javadoc",
            Does::Nothing,
        ),
        ("test, check, build, allTests", Does::Tests),
        ("assemble*, compile*, classes, testClasses, jar, war, bootJar, shadowJar", Does::Build),
        ("ktlintFormat", Does::Reformat("ktlint")),
        ("ktlint*", Does::Format("ktlint")),
        ("spotlessApply", Does::Reformat("spotless")),
        ("spotlessCheck", Does::Format("spotless")),
        ("detekt*", Does::Lint("detekt")),
        ("checkstyle*", Does::Lint("checkstyle")),
        ("pmd*", Does::Lint("pmd")),
        ("spotbugs*", Does::Lint("spotbugs")),
        ("lint, lintDebug, lintRelease", Does::Lint("android lint")),
        ("connected*, *AndroidTest, e2eTest", Does::DeviceTests),
        ("*UnitTest, jvmTest, jsTest", Does::SomeTests),
        ("*Test, *Tests", Does::OtherTests),
    ],
};

const SBT: Goals = Goals {
    split: |task| match task.split_once('/') {
        Some(("Test" | "Compile", task)) => (None, task),
        Some((project, task)) => (Some(project), task.trim_start_matches("Test/")),
        None => (None, task),
    },
    known: &[
        ("test, +test", Does::Tests),
        ("testOnly, testQuick", Does::SomeTests),
        ("compile, +compile, package, assembly", Does::Build),
        ("scalafmtCheck*", Does::Format("scalafmt")),
        ("scalafmt, scalafmtAll", Does::Reformat("scalafmt")),
        ("clean, update, reload, projects, tasks, ~*", Does::Nothing),
    ],
};

pub(super) static TOOLS: &[Tool] = &[
    Tool {
        programs: "mvn, mvnw, mvnd",
        one_dash: true,
        valued: "-D, --define, -T, --threads, -s, --settings, -gs, -t, -l, --log-file, -b,
            --builder, --global-settings, --toolchains, --color",
        folder: "-f --file=",
        packages: "-pl --projects=",
        filters: "-Dtest=, -Dit.test=, -Dgroups=, -DexcludedGroups=, -DskipITs, -N --non-recursive,
            -rf --resume-from=",
        extras: "-P --activate-profiles=",
        without_main: "-DskipTests, -Dmaven.test.skip, -Dmaven.test.skip.exec",
        idle: "-v -version",
        operands: Operands::Goals(MAVEN),
        ..tool(Tests, "mvn")
    },
    Tool {
        programs: "gradle, gradlew",
        valued: "-D, -P, -I, --init-script, -g, --gradle-user-home, --console, --warning-mode,
            --max-workers, --configuration, --dependency, --gradle-version, --args",
        folder: "-p --project-dir=",
        filters: "--tests=",
        without_main: "-x --exclude-task=",
        idle: "-m --dry-run, -t --continuous, --stop, --status, -v",
        operands: Operands::Goals(GRADLE),
        ..tool(Tests, "gradle")
    },
    Tool {
        programs: "sbt, sbtn",
        one_dash: true,
        valued: "-D, -J, -mem",
        operands: Operands::Goals(SBT),
        ..tool(Tests, "sbt")
    },
    Tool {
        one_dash: true,
        valued: "-d, -cp, -classpath, --class-path, -sourcepath, -source, -target, --release,
            -encoding, -p, --module-path",
        idle: "-version",
        ..tool(Build, "javac")
    },
    Tool { fixes: With("-F --format"), valued: "--reporter", ..tool(Format, "ktlint") },
    Tool { paths: "-i --input=", valued: "-c, --config", ..tool(Lint, "detekt") },
    Tool { fixes: Unless("--check --test, --list"), ..tool(Format, "scalafmt") },
    Tool { operands: Operands::Filters, ..tool(Tests, "lein test") },
];
