DROP SCHEMA IF EXISTS raw, ods, dwd, dws, ads CASCADE;
CREATE SCHEMA raw;
CREATE SCHEMA ods;
CREATE SCHEMA dwd;
CREATE SCHEMA dws;
CREATE SCHEMA ads;
CREATE TABLE raw.orders (id int, customer int, amount numeric, placed timestamptz);
CREATE TABLE raw.customers (id int, region text);
CREATE TABLE raw.clicks (customer int, banner text, seen timestamptz);
