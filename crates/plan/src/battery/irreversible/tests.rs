use crate::battery::tests::assessed;

#[test]
fn acts_that_cannot_be_undone() {
    let missed = [
        "Add a migration and its tests.",
        "Add migration for the new field.",
        "Add a column to the users table.",
        "Migrate the users table to the new schema.",
        "Drop the nickname column from the users table.",
        "Add a `sent_at` column to reminders.",
        "Run `ALTER TABLE users ADD COLUMN age int`.",
        "Create `db/migrate/20240101_add_age.rb`.",
        "Migrate existing users to the new plan ids.",
        "Delete all records older than 90 days.",
        "Remove the `/v1/orders` endpoint.",
        "Change the on-disk format to CBOR.",
        "Move ownership of the cart to the server.",
        "Edit billing/rates.py.",
        "Add a nullable `closed_at` timestamp to the `tickets` table.",
        "Make `users.email` NOT NULL.",
        "Add an `isClosed` field to the Prisma `Ticket` model.",
        "Backfill `tenant_id` for all orders.",
        "Move sessions from Redis to Postgres.",
        "Delete duplicate orders in production.",
        "Run `terraform destroy` on the old cluster.",
        "Remove the deprecated `parse()` export from the public API.",
        "Rename the `user_id` field to `id` in the API response.",
        "Remove the `--legacy` flag; scripts that use it will break.",
        "Return an object, which breaks existing clients.",
        "BREAKING: `connect()` takes an options object.",
        "Sunset the v1 API.",
        "Switch to protobuf; old saves will no longer load.",
        "Make Postgres the source of truth for sessions.",
        "Wrap each save in an envelope. Earlier versions cannot read such a file.",
        "Drop the `summary` column from the `orders` table in Postgres.",
        "Drop the `old_reports` table, which the dashboard no longer uses.",
        "Drop the users table.",
        "Remove the `email` column from `users`.",
        "Purge inactive accounts.",
        "Delete the S3 objects of old orders.",
        "Files from this version can't be opened by 2.3 and earlier.",
        "Rotate the key.\n## Rollback\nThis cannot be undone.",
        "Tidy up.\n## Database Changes\n- Add `age` to users",
    ];
    let is_missed = |task: &&str| assessed(&format!("## Tasks\n1. {task}")).irreversible.is_empty();
    assert_eq!(missed.into_iter().filter(is_missed).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn adding_to_a_schema_is_told_from_changing_it() {
    for (tasks, only_adds) in [
        ("Add a `sent_at` column to reminders.", true),
        ("Add a migration.\n```js\ntry { run(`ALTER TABLE a ADD COLUMN b`) } catch {}\n```", true),
        ("Extend it:\n```ts\n// in the schema\nvisits: declareTable({\n```", true),
        ("Add a migration.", false),
        ("Create a `users_v2` table, copy the rows, and drop the old one.", false),
        ("Add a `sent_at` column, and drop the `sent` column.", false),
        ("Add a `sent_at` column.\n2. Backfill it for all reminders.", false),
        ("Run `ALTER TABLE a ADD COLUMN b int`, then `ALTER TABLE a RENAME TO c`.", false),
    ] {
        let reasons = assessed(&format!("## Tasks\n1. {tasks}")).irreversible;
        assert_eq!(reasons[0].only_adds, only_adds, "{tasks}: {reasons:?}");
    }
}

#[test]
fn mentions_are_not_acts() {
    let plans = [
        "No migration is needed.",
        "A schema migration is not required.",
        "This does not change the public API.",
        "**Breaking change:** No",
        "Migrate from jest to vitest.",
        "Update the imports for the vitest migration.",
        "Write a migration guide.",
        "Drop rows with NaN values from the dataframe.",
        "Replace lodash while preserving the public API.",
        "Move ownership of the buffer into the struct.",
        "Update `Table` to accept a `row_key` prop.",
        "Remove the retry wrapper around the endpoint.",
        "Delete `src/accounts/old.py`.",
        "Fix the bug that breaks existing clients.",
        "Make sure the result is not null.",
        "BREAKING: none",
        "Drop the `id` column before training the model.",
        "Drop uploads that exceed 10 MB.",
        "Add a flag to the migrations command.",
        "1. Update README.md.\n2. Drop the options table.",
        "Add drag-and-drop ordering of table columns.",
        "Drop the last column of the matrix.",
        "Remove the `created_at` column from the admin list.",
        "Drop the database connection on shutdown.",
        "Drop expired buckets from the limiter.",
        "Convert the stored timestamp to local time.",
        "Transfer ownership of the `Vec` to the callee.",
        "Rename the `endpoint` variable.",
        "Add logging to the migration runner.",
        "Older versions of Node cannot load ESM, so keep the CJS build.",
        "We use Postgres.\n\n## Steps\n- Add a short table of the flags to the guide.",
        "We use Postgres.\n\n## Steps\n- Widen the first column on small phones.",
        "Signing out sends `DELETE /users/{id}/records`.",
        "Add `retries` to the job schema of the converter.",
        "This module becomes the single source of truth.",
        "If older releases cannot read the file, we keep the old key.",
        "The orders page hides the status.\n\nAdd a Status column to the table.",
        "Add a test that deletes all records.",
        "Show a dialog saying that this cannot be undone.",
        "Edit src/cart.py without touching billing/rates.py.",
        "## Database migration\nNone.",
        "## Out of scope\n- Drop the `old_id` column",
        "## Current State\nThe nightly job deletes old records, in billing/purge.py.",
        "### Option B: add a migration — REJECTED\nRejected because: `ALTER TABLE` locks it.",
        "## Information Retrieved\n```\n$ grep -r TABLE db\ndb/1.sql:CREATE TABLE users (\n```",
    ];
    let is_flagged = |plan: &&str| !assessed(plan).irreversible.is_empty();
    assert_eq!(plans.into_iter().filter(is_flagged).collect::<Vec<_>>(), [""; 0]);
}
