package mcpserver

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// lines is a stdio transport. The SDK's own ends the session at one bad line,
// and drops the answers that are due when the input ends.
type lines struct {
	in      io.Reader
	longest int // line, in bytes

	incoming chan jsonrpc.Message
	readErr  error // why incoming was closed
	closed   context.Context
	close    context.CancelFunc

	writing sync.Mutex
	out     io.Writer

	mu       sync.Mutex
	due      map[jsonrpc.ID]*mcp.RequestExtra
	passing  map[*mcp.RequestExtra]*exchange // the one thing of ours that the SDK hands to a tool's handler
	answered chan struct{}
}

// An exchange is what passes by the SDK, which would copy it several times over.
type exchange struct {
	id        jsontext.Value // as the client wrote it
	arguments json.RawMessage
	content   pieces
}

func (l *lines) Connect(context.Context) (mcp.Connection, error) {
	l.incoming, l.answered = make(chan jsonrpc.Message), make(chan struct{}, 1)
	l.due, l.passing = map[jsonrpc.ID]*mcp.RequestExtra{}, map[*mcp.RequestExtra]*exchange{}
	l.closed, l.close = context.WithCancel(context.Background())
	go func() {
		defer close(l.incoming)
		l.readErr = l.pump()
	}()
	return l, nil
}

func (l *lines) pump() (readErr error) {
	reader := bufio.NewReaderSize(l.in, 64<<10)
	for readErr == nil && l.closed.Err() == nil {
		var line []byte
		line, readErr = readLine(reader, l.longest)
		if refusal := l.accept(line); refusal != nil {
			if err := l.send(refusal); err != nil {
				return err
			}
		}
	}
	for l.closed.Err() == nil && l.owes() {
		select {
		case <-l.answered:
		case <-l.closed.Done():
		}
	}
	return cmp.Or(readErr, io.EOF)
}

// accept hands a line to the SDK, or returns the response that refuses it.
func (l *lines) accept(line []byte) pieces {
	if len(line) > l.longest {
		return errorResponse(idOfOverlong(line), &jsonrpc.Error{Code: codeRefused, Message: fmt.Sprintf("the line exceeds the limit of %d bytes", l.longest)})
	}
	if len(bytes.TrimSpace(line)) == 0 {
		return nil
	}
	m, refusal := readMessage(line)
	switch {
	case refusal != nil:
		return errorResponse(m.ID, refusal)
	case !serves(m.Method) && m.ID == nil:
		return nil
	case !serves(m.Method):
		return errorResponse(m.ID, methodNotFound(m.Method))
	}
	params, refusal := withExactRequestID(*m).paramsForSDK()
	switch {
	case refusal != nil && m.ID == nil:
		return nil
	case refusal != nil:
		return errorResponse(m.ID, refusal)
	}
	request := &jsonrpc.Request{Method: m.Method, Params: params}
	if m.ID != nil {
		request.ID, _ = jsonrpc.MakeID(exactID(m.ID)) // which takes any string
	}
	if request.IsCall() && !l.expect(request, &exchange{id: m.ID, arguments: json.RawMessage(m.Params.Arguments)}) {
		return errorResponse(m.ID, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "a request with this id has not been answered yet"})
	}
	select {
	case l.incoming <- request:
	case <-l.closed.Done():
	}
	return nil
}

// exactID returns a string that no other ID gives. The SDK would round a number
// through a float64, and so take one request for another.
func exactID(id jsontext.Value) string {
	if text, err := jsontext.AppendUnquote([]byte("s"), id); err == nil {
		return string(text)
	}
	return "n" + string(id)
}

// withExactRequestID makes a cancellation name its request as the SDK knows it.
func withExactRequestID(m message) message {
	var params map[string]jsontext.Value
	if m.Method == "notifications/cancelled" && m.envelopeSize() <= maxEnvelope && jsonv2.Unmarshal(m.Params.Others, &params) == nil && params["requestId"] != nil {
		params["requestId"] = appendQuoted(nil, []byte(exactID(params["requestId"])))
		m.Params.Others, _ = jsonv2.Marshal(params) // it has just been unmarshalled
	}
	return m
}

// expect notes that an answer is due, unless one is for the same ID.
func (l *lines) expect(request *jsonrpc.Request, x *exchange) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.due[request.ID] != nil {
		return false
	}
	extra := new(mcp.RequestExtra)
	request.Extra, l.due[request.ID], l.passing[extra] = extra, extra, x
	return true
}

func (l *lines) exchangeOf(extra *mcp.RequestExtra) *exchange {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.passing[extra]
}

// settle ends an exchange, so that its ID can be used again.
func (l *lines) settle(id jsonrpc.ID) *exchange {
	l.mu.Lock()
	defer l.mu.Unlock()
	x := l.passing[l.due[id]]
	delete(l.passing, l.due[id])
	delete(l.due, id)
	return x
}

func (l *lines) owes() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.due) > 0
}

func (l *lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case m, ok := <-l.incoming:
		if !ok {
			return nil, l.readErr
		}
		return m, nil
	case <-l.closed.Done():
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Write sends a response: a server of tools alone has nothing else to say.
func (l *lines) Write(_ context.Context, m jsonrpc.Message) error {
	answer, ok := m.(*jsonrpc.Response)
	if !ok {
		return nil
	}
	defer func() {
		select {
		case l.answered <- struct{}{}:
		default:
		}
	}()
	switch x := l.settle(answer.ID); {
	case x == nil:
		return nil
	case answer.Error != nil:
		e := &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: answer.Error.Error()}
		if coded, ok := errors.AsType[*jsonrpc.Error](answer.Error); ok {
			e.Code, e.Data = coded.Code, coded.Data
		}
		return l.send(errorResponse(x.id, e))
	case x.content != nil:
		return l.send(callResponse(x.id, answer.Result, x.content))
	default:
		return l.send(response(x.id, "result", raw(answer.Result)))
	}
}

func (l *lines) send(line pieces) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	return append(line, literal("\n")).writeTo(l.out)
}

func (l *lines) Close() error {
	l.close()
	return nil
}

func (l *lines) SessionID() string { return "" }
