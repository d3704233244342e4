package mcpserver

import (
	"bufio"
	"bytes"
	"io"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// pieces are a body that is never put together in memory: a result can take
// a hundred megabytes, and MCP sends it twice.
type pieces []piece

// A piece is bytes to send as they are, or as a JSON string.
type piece struct {
	data []byte
	size int // on the wire
	// quote writes the data as a string. It is nil for data that go as they are.
	quote func(*bufio.Writer, []byte)
}

func raw(data []byte) piece     { return piece{data: data, size: len(data)} }
func literal(text string) piece { return raw([]byte(text)) }

// quoteChunk is how much text is escaped at a time.
const quoteChunk = 32 << 10

func quoted(text []byte) piece {
	if len(text) <= quoteChunk {
		return raw(appendQuoted(make([]byte, 0, len(text)+len(text)/4+2), text))
	}
	size := writeQuoted(io.Discard, text)
	return piece{data: text, size: size, quote: func(w *bufio.Writer, text []byte) { writeQuoted(w, text) }}
}

// quotedJSON is quoted for valid JSON, in which there is seldom anything to escape but the quotes.
func quotedJSON(text []byte) piece {
	for _, special := range []byte("\\\n\r\t") {
		if bytes.IndexByte(text, special) >= 0 {
			return quoted(text)
		}
	}
	return piece{data: text, size: len(text) + bytes.Count(text, []byte(`"`)) + 2, quote: escapeQuotes}
}

func escapeQuotes(w *bufio.Writer, text []byte) {
	_ = w.WriteByte('"')
	for len(text) > 0 {
		n := min(len(text), max(w.Available()/2, 1)) // which fit, even if all are quotes
		chunk, escaped := text[:n], w.AvailableBuffer()
		for i := bytes.IndexByte(chunk, '"'); i >= 0; i = bytes.IndexByte(chunk, '"') {
			escaped, chunk = append(append(escaped, chunk[:i]...), '\\', '"'), chunk[i+1:]
		}
		if _, err := w.Write(append(escaped, chunk...)); err != nil {
			return
		}
		text = text[n:]
	}
	_ = w.WriteByte('"')
}

func appendQuoted(dst, text []byte) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // the error says that invalid UTF-8 was replaced
	return dst
}

func writeQuoted(w io.Writer, text []byte) (written int) {
	var buffer []byte
	var err error
	for len(text) > 0 && err == nil {
		n := min(len(text), quoteChunk)
		for n < min(len(text), quoteChunk+utf8.UTFMax) && !utf8.RuneStart(text[n]) {
			n++
		}
		buffer = appendQuoted(buffer[:0], text[:n])
		chunk := buffer
		if written > 0 {
			chunk = chunk[1:]
		}
		if text = text[n:]; len(text) > 0 {
			chunk = chunk[:len(chunk)-1]
		}
		n, err = w.Write(chunk)
		written += n
	}
	return written
}

func (ps pieces) size() (total int) {
	for _, p := range ps {
		total += p.size
	}
	return total
}

var writers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 64<<10) }}

// writeTo gathers the pieces into few writes.
func (ps pieces) writeTo(out io.Writer) error {
	w := writers.Get().(*bufio.Writer)
	defer writers.Put(w)
	defer w.Reset(nil)
	w.Reset(out)
	for _, p := range ps {
		if p.quote != nil {
			p.quote(w, p.data)
		} else {
			_, _ = w.Write(p.data)
		}
	}
	return w.Flush() // which reports the first failure
}
