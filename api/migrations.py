"""The schema of the nights' file, as the steps that lead to it."""

# Script n takes the schema from version n to n + 1. Add to the list; never edit what is released.
MIGRATIONS = (
    """
    CREATE TABLE nights (
        id TEXT PRIMARY KEY,
        started TEXT NOT NULL,
        version INTEGER NOT NULL,
        next_game INTEGER NOT NULL
    );
    CREATE TABLE players (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        night TEXT NOT NULL REFERENCES nights ON DELETE CASCADE,
        name TEXT NOT NULL,
        UNIQUE (night, name)
    );
    CREATE TABLE games (
        night TEXT NOT NULL REFERENCES nights ON DELETE CASCADE,
        number INTEGER NOT NULL,
        version INTEGER NOT NULL,
        game TEXT NOT NULL,
        scoring TEXT NOT NULL,
        skip_penalty INTEGER NOT NULL,
        PRIMARY KEY (night, number)
    );
    CREATE TABLE entries (
        night TEXT NOT NULL,
        number INTEGER NOT NULL,
        player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
        version INTEGER NOT NULL,
        total INTEGER,
        sheet TEXT,
        cells TEXT,
        picture BLOB,
        PRIMARY KEY (night, number, player),
        FOREIGN KEY (night, number) REFERENCES games ON DELETE CASCADE
    );
    """,
    """
    ALTER TABLE nights ADD COLUMN changed TEXT;
    CREATE TRIGGER night_changed AFTER UPDATE OF version ON nights BEGIN
        UPDATE nights SET changed = datetime('now') WHERE id = NEW.id;
    END;
    ALTER TABLE nights ADD COLUMN token TEXT;
    CREATE UNIQUE INDEX nights_by_token ON nights (token);
    ALTER TABLE nights ADD COLUMN next_night TEXT REFERENCES nights ON DELETE SET NULL;
    ALTER TABLE players ADD COLUMN has_left INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE absences (
        night TEXT NOT NULL,
        number INTEGER NOT NULL,
        player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
        PRIMARY KEY (night, number, player),
        FOREIGN KEY (night, number) REFERENCES games ON DELETE CASCADE
    )
    """,
)
