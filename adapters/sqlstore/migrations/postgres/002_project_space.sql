-- +goose Up
-- What each owner's projects count for: 1 KiB for each project and version, and their JSON.

CREATE TABLE project_space (
    owner TEXT PRIMARY KEY,
    bytes BIGINT NOT NULL
);

INSERT INTO project_space (owner, bytes)
SELECT owner, 1024 * (count(DISTINCT p.id) + count(v.id))
    + COALESCE(sum(octet_length(inputs)), 0) + COALESCE(sum(octet_length(results)), 0)
FROM projects p LEFT JOIN versions v ON v.project_id = p.id
GROUP BY owner;
