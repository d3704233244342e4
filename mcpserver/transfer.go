package mcpserver

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"time"
)

const (
	// smallTransfer is the most that may be sent or received without a slot.
	smallTransfer = 64 << 10
	// mediumTransfer is the most that never depends on what other callers
	// transfer: a result of 1 MiB with its frame.
	mediumTransfer = 1<<20 + 4<<10
	// vastTransfer is the most that is set aside for a declared length, or skipped of a refused body.
	vastTransfer = 64 << 20
	// mediumPerSlot is how many medium transfers a caller may have for each of its slots of work.
	mediumPerSlot = 4
)

// Reserve makes room to hold size bytes for a caller who may be slow to take
// them. Call it before writing an answer, and done after. The error is a [*Refusal].
func (g *Gate) Reserve(caller Principal, size int) (done func(), err error) {
	room := g.largeTransfers
	switch {
	case size <= smallTransfer:
		return func() {}, nil
	case size <= mediumTransfer:
		room = g.mediumTransfers
	}
	if err := room.take(caller.Account); err != nil {
		return nil, err
	}
	return func() { room.give(caller.Account) }, nil
}

func (g *Gate) receive(w http.ResponseWriter, r *http.Request, caller Principal) ([]byte, error) {
	switch {
	case r.ContentLength == 0:
		return nil, nil
	case !declaresJSON(r):
		return nil, &Refusal{Status: http.StatusUnsupportedMediaType, Message: "Content-Type must be " + mediaJSON}
	case r.ContentLength > int64(g.limits.MaxRequestBytes):
		return nil, g.explain(&http.MaxBytesError{})
	}
	// A writer that cannot set deadlines leaves them to its server.
	connection := http.NewResponseController(w)
	_ = connection.SetReadDeadline(time.Now().Add(g.limits.TransferTimeout))

	// A declared length is trusted only as far as there is room, and room is
	// taken only once the bytes before it have arrived.
	var body bytes.Buffer
	source := http.MaxBytesReader(w, r.Body, int64(g.limits.MaxRequestBytes))
	for _, room := range []int{smallTransfer, mediumTransfer, Unlimited - 1} {
		done, err := g.Reserve(caller, room)
		if err != nil {
			return nil, err
		}
		defer done()
		trusted := int(min(r.ContentLength, int64(room), vastTransfer))
		body.Grow(max(trusted-body.Len(), 0) + bytes.MinRead)
		// One byte more tells a body that fills the room from one that is past it.
		if _, err := body.ReadFrom(io.LimitReader(source, int64(room-body.Len())+1)); err != nil {
			return nil, g.explain(err)
		}
		if body.Len() <= room {
			break
		}
	}
	_ = connection.SetReadDeadline(time.Time{}) // or its passing would look like the client leaving
	return body.Bytes(), nil
}

func declaresJSON(r *http.Request) bool {
	kind := r.Header.Get("Content-Type")
	if kind != mediaJSON {
		kind, _, _ = mime.ParseMediaType(kind)
	}
	return kind == mediaJSON
}

func (g *Gate) explain(readErr error) error {
	if _, ok := errors.AsType[*http.MaxBytesError](readErr); ok {
		return &Refusal{Status: http.StatusRequestEntityTooLarge, Message: fmt.Sprintf("the body exceeds the limit of %d bytes", g.limits.MaxRequestBytes)}
	}
	if errors.Is(readErr, os.ErrDeadlineExceeded) {
		return &Refusal{Status: http.StatusRequestTimeout, Message: fmt.Sprintf("the body did not arrive within %v", g.limits.TransferTimeout)}
	}
	return &Refusal{Status: http.StatusBadRequest, Message: "the body could not be read"}
}

// Dismiss prepares a refusal, for a request whose body may be unread. Call it
// before writing the refusal, and the function that it returns after.
func (g *Gate) Dismiss(w http.ResponseWriter, r *http.Request, status int) (drain func()) {
	// A writer that cannot set deadlines leaves them to its server.
	connection, patience := http.NewResponseController(w), g.limits.TransferTimeout
	_ = connection.SetReadDeadline(time.Now().Add(patience))
	_ = connection.SetWriteDeadline(time.Now().Add(2 * patience))
	if r.ContentLength >= 0 && r.ContentLength <= smallTransfer && status != http.StatusRequestTimeout {
		return func() {} // net/http skips it, and keeps the connection
	}
	// A client that reads only when it has sent everything would otherwise see
	// a broken connection, and never the reason.
	w.Header().Set("Connection", "close")
	return func() {
		_ = connection.Flush()
		_, _ = io.CopyN(io.Discard, r.Body, vastTransfer)
	}
}
