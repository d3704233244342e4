package mcpserver

import (
	"bufio"
	"bytes"
	"errors"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// lineEnd is how much of each end of an overlong line is searched for its ID.
const lineEnd = 256

// readLine consumes a whole line, and drops the middle of one that is much
// longer than keep.
func readLine(r *bufio.Reader, keep int) (line []byte, err error) {
	for {
		part, err := r.ReadSlice('\n')
		if line = append(line, part...); len(line) > keep+lineEnd {
			line = append(line[:keep], line[len(line)-lineEnd:]...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimRight(line, "\r\n"), err
		}
	}
}

// idAtAnEnd matches where clients put the ID: first, after the version, or last.
var idAtAnEnd = regexp.MustCompile(`^\s*{\s*(?:"jsonrpc"\s*:\s*"2\.0"\s*,\s*)?"id"\s*:\s*([1-9]\d*|0|"[\w-]*")\s*,|` +
	`,\s*"id"\s*:\s*([1-9]\d*|0|"[\w-]*")\s*}\s*$`)

// idOfOverlong spares a client the wait for an answer that it cannot match.
func idOfOverlong(line []byte) jsontext.Value {
	n := min(lineEnd, len(line))
	if match := idAtAnEnd.FindSubmatch(slices.Concat(line[:n], line[len(line)-n:])); match != nil {
		return slices.Concat(match[1], match[2])
	}
	return nil
}
