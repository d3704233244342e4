package mcpserver

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/internal/input"
)

// precedents are the empty results with which the SDK has admitted calls, by
// all that it judged. A client's calls of one tool are alike in that, and asking
// the SDK again would cost several times as much as all the rest of a short call.
type precedents struct {
	mu      sync.RWMutex
	results map[string][]byte
}

const (
	maxPrecedents   = 512
	maxPrecedentKey = 4 << 10
)

var judgedHeaders = []string{"Accept", "Last-Event-Id", "Mcp-Protocol-Version", "Mcp-Method", "Mcp-Name"}

// precedentKey returns what the SDK judges of a call, or nil when that is too odd to remember.
func precedentKey(r *http.Request, m *message) []byte {
	if m.envelopeSize() > maxPrecedentKey {
		return nil
	}
	key := append(make([]byte, 0, 256), m.Params.Name...)
	for _, name := range judgedHeaders {
		key = append(key, '\n') // which no header can hold
		for _, value := range r.Header[name] {
			key = append(append(key, value...), '\r')
		}
	}
	if m.Params.Others != nil {
		var others struct {
			Meta map[string]jsontext.Value `json:"_meta"`
		}
		if input.Screen(m.Params.Others) != nil || jsonv2.Unmarshal(m.Params.Others, &others, jsonv2.RejectUnknownMembers(true)) != nil {
			return nil
		}
		// A client's own members, such as a progress token, differ in every call, and nothing reads them.
		for _, name := range slices.Sorted(maps.Keys(others.Meta)) {
			if strings.HasPrefix(name, "io.modelcontextprotocol/") {
				key = append(appendQuoted(append(key, '\n'), []byte(name)), others.Meta[name]...)
			}
		}
	}
	if len(key) > maxPrecedentKey {
		return nil
	}
	return key
}

func (p *precedents) find(key []byte) []byte {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.results[string(key)]
}

func (p *precedents) add(key, result []byte) {
	if key == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.results == nil || len(p.results) >= maxPrecedents {
		p.results = map[string][]byte{}
	}
	p.results[string(key)] = result
}
