-- A row of "entries" or "events" may now hold several, one to a line of its body, and "seq" is the number of the last.
-- Older rows are those of one line, so nothing is moved. The new format only keeps older versions from opening the data.
-- "is_message" says that any entry of the row is a message, and "at" is the time of a row's newest event.
SELECT 1;
