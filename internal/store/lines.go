package store

import "strings"

// Entries and events are numbered, and only ever added. Most of what an INSERT costs is for the row and not for its
// bytes, so those that are written together share a row: its body has one JSON value to a line, and its seq is the
// number of the last. Compact JSON has no line breaks of its own.

// A row takes no more lines once it has rowBytes or rowLines, since it is read and pruned whole.
const (
	rowBytes = 16 << 10
	rowLines = 64
)

// rowLength returns how many of some lines go into the next row.
func rowLength(lines []string) (length int) {
	for bytes := 0; length < min(len(lines), rowLines) && bytes < rowBytes; length++ {
		bytes += len(lines[length])
	}
	return length
}

// firstLine returns the number of a row's first line.
func firstLine(seq int64, body string) int64 { return seq - int64(strings.Count(body, "\n")) }

// lineBatch is like Batch for an ordered query of seq and body, and returns the lines after the one with a number.
func (tx *Tx) lineBatch(after int64, limit int, query string, args ...any) (lines []string) {
	var seq int64
	var body string
	bytes := 0
	tx.EachOfBatch([]any{&seq, &body}, limit, func() int {
		number, before := firstLine(seq, body), bytes
		for line := range strings.SplitSeq(body, "\n") {
			if number > after {
				lines, bytes = append(lines, line), bytes+len(line)
			}
			if len(lines) == limit || bytes >= batchBytes {
				return batchBytes // which ends the batch
			}
			number++
		}
		return bytes - before
	}, query, args...)
	return lines
}

// decodeLines returns nothing if the transaction has failed, as it does at a line that cannot be read.
func decodeLines[T any](tx *Tx, lines []string) []T {
	if len(lines) == 0 {
		return nil
	}
	values := make([]T, len(lines))
	for i, line := range lines {
		tx.fail(jsonColumn{&values[i]}.Scan(line))
	}
	if tx.Failed() {
		return nil
	}
	return values
}
