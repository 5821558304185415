-- The heroes that can be picked.
CREATE TEMP TABLE fresh AS
WITH roster (hero_id, hero, role) AS (
    VALUES (1, 'Ashwing', 'striker'), (2, 'Bramble', 'guard'), (3, 'Cinder', 'mage'), (4, 'Dusk', 'striker'),
           (5, 'Ember', 'mage'), (6, 'Fathom', 'healer'), (7, 'Gale', 'striker'), (8, 'Hollow', 'guard'),
           (9, 'Ironbark', 'guard'), (10, 'Jinx', 'mage'), (11, 'Kestrel', 'striker'), (12, 'Lumen', 'healer'),
           (13, 'Moth', 'mage'), (14, 'Nettle', 'healer'), (15, 'Onyx', 'guard'), (16, 'Pike', 'striker'),
           (17, 'Quill', 'mage'), (18, 'Rook', 'guard'), (19, 'Sable', 'striker'), (20, 'Thistle', 'healer'),
           (21, 'Umber', 'guard'), (22, 'Vesper', 'mage'), (23, 'Wren', 'healer'), (24, 'Yarrow', 'healer')
)
SELECT hero_id, hero, role FROM roster;

BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS ods_hero AS SELECT * FROM fresh LIMIT 0;
DELETE FROM ods_hero;
INSERT INTO ods_hero SELECT * FROM fresh;
COMMIT;

SELECT printf('%,d rows written', count(*)) FROM fresh;
