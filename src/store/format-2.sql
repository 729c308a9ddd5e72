-- From format 1 to format 2. docs/store.md describes the result.
--
-- A `checksum` is the CRC-32 of the row's other columns, without the id of its run or match.
-- Rows that were written in format 1 have none.

CREATE TABLE new_runs (
    id           INTEGER PRIMARY KEY,
    engine       TEXT NOT NULL,    -- JSON: name, sha256, args, options
    files        TEXT NOT NULL,    -- JSON: the files that the engine found for itself
    search_limit TEXT NOT NULL,    -- JSON: nodes, depth, movetime
    origin       TEXT NOT NULL,    -- the profile or program as it was first named
    requested    INTEGER NOT NULL, -- 0 if it only ever served to screen or confirm another run
    offered      TEXT,             -- the engine's `option` lines; NULL while its files are unrecorded
    UNIQUE (engine, files, search_limit)
) STRICT;
INSERT INTO new_runs SELECT id, engine, '{}', search_limit, origin, requested, NULL FROM runs;
DROP TABLE runs;
ALTER TABLE new_runs RENAME TO runs;

ALTER TABLE evaluations ADD COLUMN checksum INTEGER;

-- Searches that were stopped before the run's limit. They have a table of their own, so that no
-- query can take one for a full search.
CREATE TABLE stopped_searches (
    run        INTEGER NOT NULL,
    position   TEXT NOT NULL,
    nodes      INTEGER NOT NULL,   -- by the end of the last iteration
    iterations BLOB NOT NULL,
    checksum   INTEGER,
    PRIMARY KEY (run, position)
) STRICT, WITHOUT ROWID;

-- Searches for several lines, which are other searches than those behind the values.
CREATE TABLE best_lines (
    run      INTEGER NOT NULL,
    position TEXT NOT NULL,
    count    INTEGER NOT NULL,     -- how many were asked for
    lines    TEXT NOT NULL,        -- JSON: score, depth and pv of each, best first
    checksum INTEGER,
    PRIMARY KEY (run, position, count)
) STRICT, WITHOUT ROWID;

-- The moves by which a position was reached when the run first met it.
CREATE TABLE openings (
    run      INTEGER NOT NULL,
    position TEXT NOT NULL,
    opening  TEXT NOT NULL,        -- JSON: id, fen, start, start_fen, moves
    checksum INTEGER,
    PRIMARY KEY (run, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE new_matches (
    id             INTEGER PRIMARY KEY,
    fingerprint    TEXT NOT NULL,    -- SHA-256 of all that decides the games, but for the files
    files          TEXT NOT NULL,    -- JSON: each player's files, or [] if none has any
    take           INTEGER NOT NULL, -- from 1; playing afresh begins the next
    plan           TEXT NOT NULL,    -- JSON
    files_recorded INTEGER NOT NULL,
    UNIQUE (fingerprint, files, take)
) STRICT;
INSERT INTO new_matches SELECT id, fingerprint, '[]', take, plan, 0 FROM matches;
DROP TABLE matches;
ALTER TABLE new_matches RENAME TO matches;

ALTER TABLE games ADD COLUMN checksum INTEGER;

CREATE TABLE new_shards (
    job            TEXT NOT NULL,    -- SHA-256 of all that the shards have in common, but for the files
    files          TEXT NOT NULL,    -- JSON: each engine's files, or [] if none has any
    number         INTEGER NOT NULL, -- from 1
    count          INTEGER NOT NULL,
    description    TEXT NOT NULL,
    work           INTEGER NOT NULL, -- its starts or games
    finished       INTEGER NOT NULL,
    files_recorded INTEGER NOT NULL,
    PRIMARY KEY (job, files, number)
) STRICT;
INSERT INTO new_shards SELECT job, '[]', number, count, description, work, finished, 0 FROM shards;
DROP TABLE shards;
ALTER TABLE new_shards RENAME TO shards;
