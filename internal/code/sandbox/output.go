package sandbox

import (
	"fmt"
	"os"
	"time"
	"unicode/utf8"

	"github.com/agora/agora/internal/wording"
)

// MaxOutput is how many bytes of a program's output are kept.
const MaxOutput = 32 << 10

// Excerpt keeps the head and the tail of what is written to it, and only counts the rest. The zero value is ready.
type Excerpt struct {
	head, tail []byte
	total      int64
}

// Write never fails.
func (e *Excerpt) Write(data []byte) (int, error) {
	const half = MaxOutput / 2
	e.total += int64(len(data))
	room := min(half-len(e.head), len(data))
	e.head = append(e.head, data[:room]...)
	e.tail = append(e.tail, data[max(room, len(data)-half):]...)
	if len(e.tail) > 2*half {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-half:]...)
	}
	return len(data), nil
}

// String returns valid UTF-8 without NUL, which says how much is left out.
func (e *Excerpt) String() string {
	text := string(e.head) + string(e.tail)
	if e.total > MaxOutput {
		head, tail := e.head, e.tail[len(e.tail)-MaxOutput/2:]
		for i := 1; i < utf8.UTFMax && endsMidRune(head); i++ {
			head = head[:len(head)-1]
		}
		for i := 1; i < utf8.UTFMax && !utf8.RuneStart(tail[0]); i++ {
			tail = tail[1:]
		}
		text = fmt.Sprintf("%s\n[… %d bytes left out …]\n%s", head, e.total-int64(len(head)+len(tail)), tail)
	}
	return wording.Valid(text)
}

func endsMidRune(text []byte) bool {
	r, size := utf8.DecodeLastRune(text)
	return r == utf8.RuneError && size == 1
}

// Clip returns the excerpt of a text.
func Clip(text string) string {
	var e Excerpt
	_, _ = e.Write([]byte(text))
	return e.String()
}

// EndReading waits for a program's end, and then sees to it that reading its output ends too.
// Without the sandbox, a process that has left the group could hold that open.
func EndReading(p *Process, output *os.File) {
	p.Wait()
	_ = output.SetReadDeadline(time.Now().Add(5 * time.Second)) // it may be closed already
}
