CREATE TABLE entry (id varchar(36) PRIMARY KEY, account varchar(40), note varchar(30));
