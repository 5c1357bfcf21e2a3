//! The tools of C, C++ and Swift.

use crate::checks::CheckKind::*;
use crate::checks::tool::Fixes::{Unless, With};
use crate::checks::tool::{Operands, Tool, tool};

/// Targets that a project defines to run its checks.
const CHECK_TARGETS: &str = "test*, check*, lint*, format*, tidy*, RUN_TESTS";

const CTEST: Tool = Tool {
    one_dash: true,
    valued: "-j, --parallel, -C, --build-config, --test-dir, --timeout, --repeat, -O, --output-log,
        --output-junit, --no-tests, -T",
    filters: "-R --tests-regex=, -E --exclude-regex=, -L --label-regex=, -LE --label-exclude=,
        -I --tests-information=, --rerun-failed, --preset=",
    operands: Operands::Ignored,
    idle: "-N --show-only, --print-labels",
    ..tool(Tests, "ctest")
};

const MESON: Tool = Tool {
    valued: "-C, -j, --num-processes, -t, --timeout-multiplier, --repeat, --test-args, --wrapper",
    filters: "--suite=, --no-suite=",
    operands: Operands::Filters,
    idle: "--list, --clean",
    ..tool(Build, "meson compile")
};

pub(super) static C: &[Tool] = &[
    CTEST,
    Tool {
        when: "--build=",
        valued: "-j, --parallel, --config, --preset",
        filters: "--target -t...",
        opaque: CHECK_TARGETS,
        operands: Operands::Ignored,
        ..tool(Build, "cmake")
    },
    Tool {
        valued: "-C, -f, -j, -k, -l, -d",
        opaque: CHECK_TARGETS,
        operands: Operands::Filters,
        idle: "-t=, -n, clean",
        ..tool(Build, "ninja")
    },
    MESON,
    Tool {
        also: Some(MESON.main),
        without_also: "--no-rebuild",
        ..MESON.with(Tests, "meson test")
    },
    Tool {
        programs: "cc, gcc, g++, c++, clang, clang++",
        one_dash: true,
        valued: "-o, -I, -L, -D, -U, -x, -l, -include, -isystem, -isysroot, -framework, -arch,
            -target, -MF, -MT",
        idle: "-E, -dumpversion, -dumpmachine",
        ..tool(Build, "cc")
    },
    Tool {
        one_dash: true,
        valued: "-p, -config-file, -header-filter, -I, -D",
        filters: "-checks=",
        fixes: With("-fix --fix, -fix-errors --fix-errors"),
        ..tool(Lint, "clang-tidy")
    },
    Tool { valued: "-I, -D, -j", filters: "-i=", extras: "--enable=", ..tool(Lint, "cppcheck") },
    Tool {
        one_dash: true,
        when: "-i, -n --dry-run",
        valued: "-style",
        fixes: With("-i"),
        ..tool(Format, "clang-format")
    },
];

const SWIFT_BUILD: Tool = Tool {
    one_dash: true,
    valued: "-c, --configuration, -j, --jobs, --scratch-path, --build-path, --num-workers,
        --xunit-output, -Xswiftc, -Xcc, -Xlinker",
    folder: "--package-path=",
    packages: "--target=, --product=",
    filters: "--filter=, --skip=",
    idle: "-l --list-tests, test list, --show-bin-path",
    ..tool(Build, "swift build")
};

const XCODE: Tool = Tool {
    one_dash: true,
    valued: "-project, -workspace, -configuration, -destination, -sdk, -arch, -derivedDataPath,
        -resultBundlePath, -archivePath, -xcconfig, -enableCodeCoverage, -parallel-testing-enabled,
        -jobs, -clonedSourcePackagesDirPath",
    packages: "-scheme=, -target=",
    filters: "-only-testing=, -skip-testing=, -testPlan=",
    operands: Operands::Ignored,
    idle: "-list, -version, -showsdks, -showdestinations, -showBuildSettings,
        -resolvePackageDependencies",
    ..tool(Build, "xcodebuild")
};

pub(super) static SWIFT: &[Tool] = &[
    SWIFT_BUILD,
    Tool {
        also: Some(SWIFT_BUILD.main),
        without_also: "--skip-build",
        ..SWIFT_BUILD.with(Tests, "swift test")
    },
    Tool {
        subcommands: "test, build test, clean test, clean build test",
        main: (Tests, "xcodebuild"),
        also: Some(XCODE.main),
        ..XCODE
    },
    Tool { subcommands: "test-without-building", main: (Tests, "xcodebuild"), ..XCODE },
    Tool { subcommands: "clean build, clean archive", ..XCODE },
    Tool { subcommands: "clean", idle: "clean", ..XCODE },
    XCODE,
    Tool {
        subcommands: "lint, ",
        valued: "--config, --reporter",
        idle: "rules, version",
        fixes: With("--fix --autocorrect"),
        ..tool(Lint, "swiftlint")
    },
    Tool {
        valued: "--config, --swiftversion",
        fixes: Unless("--lint, --dryrun"),
        ..tool(Format, "swiftformat")
    },
];
