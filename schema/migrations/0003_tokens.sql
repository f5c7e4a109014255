-- The conventions are in the first migration.

-- The delegation tokens that Skep has issued. Whoever reads a row can log in as its owner.
CREATE TABLE skep_delegation_tokens (
  digest {word} NOT NULL PRIMARY KEY, -- of the identifier
  secret {word} NOT NULL,
  expires_at BIGINT NOT NULL
) {clustered};
CREATE INDEX skep_delegation_tokens_by_expiry ON skep_delegation_tokens (expires_at);

-- What HiveServer2 keeps here for its own tokens. None of it logs anyone in to Skep.
CREATE TABLE skep_kept_tokens (
  digest {word} NOT NULL PRIMARY KEY, -- of the identifier
  identifier {text} NOT NULL,
  token {text} NOT NULL
);

CREATE TABLE skep_master_keys (
  id {id},
  master_key {text} NOT NULL
);
