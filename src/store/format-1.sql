-- Makes a store of format 1. A new store goes through this and every later step.

CREATE TABLE runs (
    id           INTEGER PRIMARY KEY,
    engine       TEXT NOT NULL,    -- JSON: name, sha256, args, options
    search_limit TEXT NOT NULL,    -- JSON: nodes, depth, movetime
    origin       TEXT NOT NULL,    -- the profile or program as it was first named
    requested    INTEGER NOT NULL, -- 0 if it only ever served to screen or confirm another run
    UNIQUE (engine, search_limit)
) STRICT;

CREATE TABLE evaluations (
    run        INTEGER NOT NULL,
    position   TEXT NOT NULL,      -- WHITE/BLACK ranks, with "-" if without castling, or a FEN
    nodes      INTEGER NOT NULL,
    iterations BLOB NOT NULL,
    win        INTEGER,
    draw       INTEGER,
    loss       INTEGER,
    pv         TEXT NOT NULL,
    PRIMARY KEY (run, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE matches (
    id          INTEGER PRIMARY KEY,
    fingerprint TEXT NOT NULL,     -- SHA-256 of all that decides the games
    take        INTEGER NOT NULL,  -- from 1; playing afresh begins the next
    plan        TEXT NOT NULL,     -- JSON
    UNIQUE (fingerprint, take)
) STRICT;

CREATE TABLE games (
    match  INTEGER NOT NULL,
    number INTEGER NOT NULL,       -- place in the schedule, from 0
    record TEXT NOT NULL,          -- JSON
    PRIMARY KEY (match, number)
) STRICT;

CREATE TABLE shards (
    job         TEXT NOT NULL,     -- SHA-256 of all that the shards of a job have in common
    number      INTEGER NOT NULL,  -- from 1
    count       INTEGER NOT NULL,
    description TEXT NOT NULL,
    work        INTEGER NOT NULL,  -- its starts or games
    finished    INTEGER NOT NULL,
    PRIMARY KEY (job, number)
) STRICT;
