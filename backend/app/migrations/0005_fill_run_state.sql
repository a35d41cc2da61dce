-- Fills the columns of migration 4. Restoring an older backup runs these statements too.
UPDATE runs SET held_by_worker = 1 WHERE holder LIKE 'q%';
UPDATE runs SET stop_cause = 'cap' WHERE status = 'stopped' AND reason = 'one more request could pass its cap';
UPDATE runs SET stop_cause = 'request' WHERE status = 'stopped' AND reason = 'it was asked to stop';
