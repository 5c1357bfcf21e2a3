use crate::resolves;

#[test]
fn a_script_is_seen_through_by_every_manager() {
    let manifest = r#"{"scripts": {"lint": "eslint .", "pretest": "tsc --noEmit", "test": "jest",
        "unit": "node run.js", "dev": "node server.js", "mystery": "frobnicate", "nothing": "echo no",
        "verify": "npm run lint && frobnicate", "test:e2e": "jest browser", "loop": "npm run loop"}}"#;
    resolves(
        &[("package.json", manifest), ("src/a.js", "")],
        &[
            ("npm run lint", "lint eslint (lint)"),
            ("pnpm lint", "lint eslint (lint)"),
            ("yarn run lint --fix", "lint eslint (lint) fixes"),
            ("bun run lint", "lint eslint (lint)"),
            ("node --run lint", "lint eslint (lint)"),
            ("cd src && npm run -s lint", "lint eslint (lint)"),
            ("npm t", "types tsc (pretest); tests jest (test)"),
            ("npm test -- a.test.ts", "types tsc (pretest); tests jest (test) [a.test.ts]"),
            ("bun test", "tests bun test"),
            ("pnpm vitest run", "tests vitest"),
            ("yarn tsc --noEmit", "types tsc"),
            ("npm run unit", "tests (unit)"),
            ("npm run test:e2e", "tests jest (test:e2e) [browser] e2e"),
            ("npm run verify", "lint eslint (lint); ?"),
            ("npm run mystery", "?"),
            ("npm run loop", "?"),
            ("npm run dev", ""),
            ("npm run nothing", ""),
            ("npm run typecheck --if-present", ""),
            ("pnpm install", ""),
            ("cd unseen && npm run lint", "lint (lint) in unseen"),
        ],
    );
}

#[test]
fn with_no_manifest_the_name_speaks() {
    resolves(
        &[],
        &[
            ("npm test", "tests (test)"),
            ("pnpm test:unit src/a.ts -t adds", "tests (test:unit) [src/a.ts, -t adds]"),
            ("npm run lint -- --cache-location .cache", "lint (lint)"),
            ("yarn type-check", "types (type-check)"),
            ("bun run check:types", "types (check:types)"),
            ("npm run format", "format (format) fixes"),
            ("npm run format:check", "format (format:check)"),
            ("npm run lint:fix", "lint (lint:fix) fixes"),
            ("pnpm build", "build (build)"),
            ("npm run test:e2e", "tests (test:e2e) e2e"),
            ("npm run check", "other (check); ?"),
            ("npm run frobnicate", "?"),
            ("npm run test:watch", ""),
            ("npm run db:migrate", ""),
            ("npm start", ""),
            ("pnpm --filter api test", "tests (test) [api]"),
            ("cd $somewhere && npm test", "tests (test) in ?"),
        ],
    );
}

#[test]
fn a_workspace_package_is_found_by_its_name() {
    let in_api = "tests vitest (test) in apps/server";
    resolves(
        &[
            ("package.json", r#"{"scripts": {"test": "turbo run test"}}"#),
            ("pnpm-workspace.yaml", "packages:\n  - apps/*\n"),
            (
                "apps/server/package.json",
                r#"{"name": "@x/api", "scripts": {"test": "vitest run"}}"#,
            ),
        ],
        &[
            ("cd apps/server && pnpm test", in_api),
            ("pnpm --filter @x/api test", in_api),
            ("pnpm -F api run test", in_api),
            ("pnpm -C apps/server test", in_api),
            ("npm test -w apps/server", in_api),
            ("npm --prefix apps/server test", in_api),
            ("yarn workspace @x/api test", in_api),
            ("bun run --filter @x/api test", in_api),
            ("npx turbo run test --filter=@x/api...", in_api),
            ("nx run api:test", in_api),
            ("lerna run test --scope @x/api", in_api),
            ("pnpm --filter api exec vitest run", "tests vitest in apps/server"),
            ("pnpm --filter web test", "tests (test) [web]"),
            ("pnpm test", "tests (test)"),
            ("pnpm -r lint", "lint (lint)"),
            ("npm run lint -ws", "lint (lint)"),
            ("yarn workspaces foreach -A run lint", "lint (lint)"),
            ("pnpm turbo typecheck lint test", "types (typecheck); lint (lint); tests (test)"),
            ("turbo run lint --filter '...[main]'", "lint (lint)"),
            ("nx affected -t lint test --base main", "lint (lint); tests (test)"),
            ("turbo run test --dry", ""),
        ],
    );
}

#[test]
fn scripts_that_start_others() {
    let manifest = r#"{"scripts": {"lint:js": "eslint .", "lint:js:fix": "eslint --fix .",
        "types": "tsc --noEmit", "a": "run-p lint:* types", "b": "concurrently 'npm:lint:*(!fix)' jest",
        "c": "pnpm run '/^typ.*/'"}}"#;
    let deno = r#"{ // Comments are allowed.
        "tasks": {"lint": "deno lint", "all": {"dependencies": ["lint"], "command": "jest"},}}"#;
    resolves(
        &[("package.json", manifest), ("deno.jsonc", deno)],
        &[
            ("npm run a", "lint eslint (lint:js); types tsc (types)"),
            ("npm run b", "lint eslint (lint:js); tests jest (b)"),
            ("npm run c", "types tsc (types)"),
            ("deno task all", "lint deno lint (lint); tests jest (all)"),
        ],
    );
}
