//! Compilers and build tools.

use andon_shell::checks::CheckKind::Build;
use andon_shell::checks::Stack::{C, Dart, Dotnet, Elixir, JavaScript, Jvm, Php, Swift};

use super::Role::*;
use super::{Format, tool};

pub(super) const ALL: &[Format] = &[
    Format {
        signs: &[
            (Failure, "{path}:{line}:{n}: {fatal |}error: {message}"),
            (Failed, "{collect2|clang|clang++}: error: {ld returned|linker command failed} {_}"),
            (Passed, "[100%] Built target {word}"),
        ],
        details: &[
            (Failure, "{_}{path}:(.text{_}): {message}"),
            (Totals, "{failed} error{s|} generated."),
        ],
        endings: "c, h, cc, hh, cpp, hpp, cxx, cu, m, mm",
        ..tool("cc", Build, C)
    },
    Format {
        signs: &[
            (Failure, " {path}:{line}: error: {message}"),
            (Failure, "[ERROR] {path}:[{line},{n}] {error: |}{message}"),
            (Failure, "{path}:{line}:{n}: error: {message}"),
            (Failure, "{e:|[ERROR]} {path}:{line}:{n} {message}"),
            (Failure, "{e:|[ERROR]} {path}: ({line}, {n}){:|} {message}"),
            (Failed, "{[INFO] BUILD FAILURE|FAILURE: Build failed with an exception.}"),
            (Failed, "BUILD FAILED in {_}"),
            (Passed, "[INFO] BUILD SUCCESS"),
            (Passed, "BUILD SUCCESSFUL in {_}"),
        ],
        // Gradle repeats the count.
        details: &[(Subtotals, " {[INFO] |}{failed} error{s|}")],
        endings: "java, kt, kts",
        ..tool("jvm", Build, Jvm)
    },
    Format {
        signs: &[
            (Failure, " {path}({line},{n}{_}): error {code}: {message} [{word}]"),
            (Failure, " {path}({line},{n}{_}): error {code}: {message}"),
            (Failure, "{path}({line},{n}): error : {message}"),
            (Totals, " {failed} Err{or|o|eur}(s)"),
            // The same in any of the SDK's languages.
            (Totals, " {n} {word})\n {failed} {word}\n\n{_} {n}:{n}:{n}.{n}"),
            (Totals, "Build failed with {failed} error(s){_}"),
            (Failed, "Build FAILED."),
            (Passed, "Build succeeded{.| in | with }{_}"),
        ],
        details: &[(Failure, "{_} : error {code}: {message}")],
        endings: "cs, fs, vb, razor, cshtml, xaml, csproj, fsproj, props, targets",
        ..tool("msbuild", Build, Dotnet)
    },
    Format {
        signs: &[
            (Failure, "{path}:{line}:{n}: error: {message}"),
            (Failed, "** BUILD FAILED **"),
            (Passed, "** BUILD SUCCEEDED **"),
            (Passed, "Build complete! ({word})"),
        ],
        endings: "swift",
        ..tool("swiftc", Build, Swift)
    },
    Format {
        signs: &[
            (Failed, "== Compilation error in file {path} =="),
            (Failed, "Compilation failed due to warnings {_}"),
        ],
        details: &[
            (Failure, "** ({word}Error) {path}:{line}{_}: {message}"),
            (Failure, " error: {message}"),
            (Frame, " └─ {path}:{line}{_}"),
        ],
        ..tool("mix", Build, Elixir)
    },
    Format {
        signs: &[(Failure, " {path}:{line}:{n}: Error: {message}")],
        endings: "dart",
        ..tool("dart", Build, Dart)
    },
    Format {
        signs: &[
            (Failure, "{PHP |}Parse error: {message} in {path} on line {line}"),
            (Failure, "{PHP |}Fatal error: Uncaught ParseError: {message} in {path}:{line}"),
        ],
        ..tool("php", Build, Php)
    },
    Format {
        signs: &[
            (Failure, "SyntaxError: {path}: {message} ({line}:{n})"),
            (Failure, "✘ [ERROR] {message}\n\n {path}:{line}:{n}:"),
            (Failure, "error during build:\n{message}"),
            (Failed, "Failed to compile."),
            (Passed, "✓ built in {word}"),
        ],
        details: &[(Failure, "{path}:{line}:{n}\nType error: {message}")],
        ..tool("bundler", Build, JavaScript)
    },
];
