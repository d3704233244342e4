package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// execute runs a program to its end, and returns what it printed.
func execute(ctx context.Context, program string, args ...string) ([]byte, error) {
	var complaints bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Env, command.Stderr = append(os.Environ(), "CGO_ENABLED=0"), &complaints
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", command, err, &complaints)
	}
	return output, nil
}

// A process is a program that runs until it is stopped.
type process struct{ *exec.Cmd }

func (p process) clock() clock { return processClock(p.Process.Pid) }

func (p process) stop() {
	_ = p.Process.Kill()
	_ = p.Wait() // which reports the kill
}

// What a server prints as it starts.
var (
	printedOrigin = regexp.MustCompile(`(http://127\.0\.0\.1:\d+)`)
	printedPublic = regexp.MustCompile(`public-addr url=(\S+)`)
	printedToken  = regexp.MustCompile(`Bearer ([^"]+)"`)
)

const anyPort = "127.0.0.1:0"

// start runs a server until it has printed each pattern, and returns their first groups.
func start(command *exec.Cmd, patterns ...*regexp.Regexp) (process, []string, error) {
	p := process{command}
	output, err := p.StdoutPipe()
	if err != nil {
		return p, nil, err
	}
	p.Stderr = p.Stdout
	if err := p.Start(); err != nil {
		return p, nil, err
	}
	defer time.AfterFunc(time.Minute, func() { _ = p.Process.Kill() }).Stop()
	var printed strings.Builder
	for lines := bufio.NewScanner(output); lines.Scan(); {
		fmt.Fprintln(&printed, lines.Text())
		var found []string
		for _, pattern := range patterns {
			if match := pattern.FindStringSubmatch(printed.String()); match != nil {
				found = append(found, match[1])
			}
		}
		if len(found) == len(patterns) {
			go io.Copy(io.Discard, output) //nolint:errcheck // It ends when the server does.
			return p, found, nil
		}
	}
	p.stop()
	return p, nil, fmt.Errorf("%s printed no address or no token; a database must be empty:\n%s", p.Path, &printed)
}

const (
	protocol    = "2025-11-25"
	connections = 8
)

var client = &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: connections}}

// post returns the answer to a request of MCP or REST, and an error unless its status is 200.
func post(ctx context.Context, url, token string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{
		"Content-Type":         {"application/json"},
		"Accept":               {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {protocol},
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("status %d: %.300s", response.StatusCode, answer)
	}
	return answer, err
}
