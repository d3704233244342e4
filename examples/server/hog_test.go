package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A vice is one way in which clients burden a server.
type vice struct {
	name    string
	clients int // on each surface
	// message is what a client sends, and then act goes on and tells what came of it.
	message func(surface) []byte
	act     func(*net.TCPConn, func(outcome string))
	pause   time.Duration // before a client connects again
	// telling are the outcomes which, on every surface, show that the load is what it is meant to be.
	telling []string
	// scout, if set, is the act of one more client. It keeps coming back, which the others may never do.
	scout func(*net.TCPConn, func(outcome string))
}

const (
	cutOff   = "cut off"
	gaveUp   = "gave up"
	answered = "200"
	refused  = "429"
)

func vices(connections int) []vice {
	pause := time.Duration(sized(200, 1000)) * time.Millisecond
	return []vice{
		{"slow headers", 2 * connections, func(surface) []byte { return []byte("POST / HTTP/1.1\r\nHost: localhost\r\nX-Slow: ") }, dribble, pause, []string{cutOff}, nil},
		{"slow bodies", 2 * connections, func(to surface) []byte {
			return to.wire(to.padded(to.usual))[:128<<10]
		}, dribble, pause, []string{cutOff}, nil},
		{"unread answers", 12, func(to surface) []byte {
			samples := 8000 // of three numbers each
			if to.token == "" {
				samples = sized(30_000, 1_666_000)
			}
			// So many that no buffer of the system's can hold the answers.
			return bytes.Repeat(to.wire(to.call("simulate", oscillators(1, 1, samples))), 32)
		}, ignore, pause, []string{refused}, glance},
		{"dropped calculations", 6, func(to surface) []byte { return to.wire(to.call("simulate", oscillators(1, 1e7, 10))) }, leave, pause / 4, []string{gaveUp, refused}, nil},
		{"largest inputs", sized(2, 6), func(to surface) []byte {
			if to.token == "" {
				return to.wire(to.padded(to.call("simulate", oscillators(sized(50, 25_000), 0.01, 10))))
			}
			return to.wire(to.padded(to.call("excoil_calculate", fmt.Sprintf(largeCoil, sized(4, 256)))))
		}, listen, pause / 4, []string{answered}, nil},
		{"a flood", sized(8, 128), func(to surface) []byte { return bytes.Repeat(to.wire(to.usual), 16) }, listen, 0, []string{answered}, nil},
	}
}

const largeCoil = `{"module":"chilled_water","inputs":{
	"geometry":{"rows":64,"tubes_per_row":%d,"tube_length_m":1.2,"tube_od_m":0.0132,"tube_wall_m":0.0004,
		"pitch_transverse_m":0.03175,"pitch_longitudinal_m":0.0275,"fpi":10,"fin_thickness_m":0.00015,"fin_type":"wavy"},
	"circuitry":{"circuits":%[1]d},"air":{"T_in_C":26.7,"RH_in":0.5,"v_face_m_s":2},"water":{"T_in_C":6.7,"mdot_kg_s":%[1]de-1}}}`

// oscillators are the arguments that simulate driven masses on springs, of four elements each.
func oscillators(n int, seconds float64, samples int) string {
	var elements, bonds []string
	for i := range n {
		elements = append(elements, fmt.Sprintf(`{"id":"j%d","type":"1"},{"id":"s%[1]d","type":"Se","label":"S%[1]d","params":{"effort":"sin(70*t)"}},`+
			`{"id":"i%[1]d","type":"I","label":"I%[1]d","params":{"inertance":1}},{"id":"c%[1]d","type":"C","label":"C%[1]d","params":{"capacitance":"1e-4"}}`, i))
		bonds = append(bonds, fmt.Sprintf(`{"id":"x%d","fromElementId":"s%[1]d","toElementId":"j%[1]d"},`+
			`{"id":"y%[1]d","fromElementId":"j%[1]d","toElementId":"i%[1]d"},{"id":"z%[1]d","fromElementId":"j%[1]d","toElementId":"c%[1]d"}`, i))
	}
	return fmt.Sprintf(`{"bgif":{"bgifVersion":"1.0.0","systems":[{"id":"s","elements":[%s],"bonds":[%s]}]},`+
		`"config":{"endTime":%g,"stepSize":%g,"outputs":["q_C0","p_I0"]}}`, strings.Join(elements, ","), strings.Join(bonds, ","), seconds, seconds/float64(samples))
}

// padded makes a request as large as the surface allows.
func (s surface) padded(r request) request {
	return request{r.path, r.body + strings.Repeat(" ", s.maxBytes-len(r.body))}
}

func (s surface) wire(r request) []byte {
	text := bytes.NewBufferString("POST " + r.path + " HTTP/1.1\r\nHost: localhost\r\n")
	header := headersOf(s.token)
	header.Set("Content-Length", strconv.Itoa(len(r.body)))
	_ = header.Write(text)
	text.WriteString("\r\n" + r.body)
	return text.Bytes()
}

// dribble sends a byte a second for as long as the server puts up with it.
func dribble(c *net.TCPConn, note func(string)) {
	for {
		_ = c.SetReadDeadline(time.Now().Add(time.Second))
		if _, err := io.Copy(io.Discard, c); !errors.Is(err, os.ErrDeadlineExceeded) {
			note(cutOff)
			return
		}
		_, _ = c.Write([]byte(" "))
	}
}

// glance reads the first status and nothing more.
func glance(c *net.TCPConn, note func(string)) {
	line := make([]byte, len("HTTP/1.1 200"))
	if _, err := io.ReadFull(c, line); err != nil {
		note(cutOff)
		return
	}
	note(string(line[len(line)-3:]))
}

// ignore glances, and stays if the status is a good one.
func ignore(c *net.TCPConn, note func(string)) {
	glance(c, func(status string) {
		for note(status); status == answered && c.SetReadBuffer(4<<10) == nil; { // which fails once the connection is closed
			time.Sleep(50 * time.Millisecond)
		}
	})
}

// leave is gone before a long calculation ends.
func leave(c *net.TCPConn, note func(string)) {
	_ = c.SetReadDeadline(time.Now().Add(300 * time.Millisecond))
	note(next(bufio.NewReader(c)))
}

// listen reads every answer.
func listen(c *net.TCPConn, note func(string)) {
	answers := bufio.NewReader(c)
	for more := true; more; {
		note(next(answers))
		_ = c.SetReadDeadline(time.Now().Add(50 * time.Millisecond))
		_, err := answers.Peek(1)
		more = err == nil && c.SetReadDeadline(time.Time{}) == nil
	}
}

// next reads an answer, and returns its status unless it is a tool's failure.
func next(answers *bufio.Reader) string {
	if _, err := answers.Peek(1); errors.Is(err, os.ErrDeadlineExceeded) {
		return gaveUp
	}
	response, err := http.ReadResponse(answers, nil)
	if err != nil {
		return cutOff
	}
	defer response.Body.Close()
	switch body, err := io.ReadAll(response.Body); {
	case err != nil:
		return cutOff
	case bytes.Contains(body, []byte(`"isError"`)):
		return fmt.Sprintf("%.200s", body)
	}
	return strconv.Itoa(response.StatusCode)
}

// A hog is the clients of one account, at one address.
type hog struct {
	vice
	dialer net.Dialer

	mu       sync.Mutex
	outcomes map[string]int // by surface and outcome
}

// newHog gives each hog its own address, and so fresh quotas on the public endpoint.
func newHog(v vice, number int) *hog {
	return &hog{vice: v, dialer: net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 1, byte(1+number))}}, outcomes: map[string]int{}}
}

func (h *hog) unleash(ctx context.Context, clients *sync.WaitGroup, to surface) {
	if h.clients == 0 {
		return
	}
	message := h.message(to)
	note := func(outcome string) {
		h.mu.Lock()
		defer h.mu.Unlock()
		if ctx.Err() == nil {
			h.outcomes[to.name+" "+outcome]++
		}
	}
	acts := slices.Repeat([]func(*net.TCPConn, func(string)){h.act}, h.clients)
	if h.scout != nil {
		acts = append(acts, h.scout)
	}
	for _, act := range acts {
		clients.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(h.pause) {
				c, err := h.dialer.DialContext(ctx, "tcp", strings.TrimPrefix(to.origin, "http://"))
				if err != nil {
					note("not connected")
					continue
				}
				stay := context.AfterFunc(ctx, func() { c.Close() })
				_, _ = c.Write(message) // what comes back tells of a failure
				act(c.(*net.TCPConn), note)
				stay()
				c.Close()
			}
		})
	}
}

func (h *hog) hasMetAll(surfaces []surface) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, to := range surfaces {
		for _, outcome := range h.telling {
			if h.outcomes[to.name+" "+outcome] == 0 {
				return false
			}
		}
	}
	return true
}

func (h *hog) String() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return fmt.Sprint(h.outcomes)
}
