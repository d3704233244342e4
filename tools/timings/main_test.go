package main

import (
	"context"
	"errors"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/bondtools"
	"github.com/coilworks/coilworks/mcpserver/coiltools"
)

func TestEachJobSucceedsAtItsLeastSize(t *testing.T) {
	all, err := sections()
	require.NoError(t, err)
	tools := map[string]mcpserver.Tool{}
	for _, tool := range append(coiltools.All(), bondtools.All(bondtools.Options{})...) {
		tools[tool.Name] = tool
	}
	for _, s := range all {
		for _, j := range s.jobs {
			size := j.allSizes()[0]
			t.Run(j.title(size), func(t *testing.T) {
				q, err := j.request(size)
				require.NoError(t, err)
				do, _, err := throughLibrary(q)
				require.NoError(t, err)
				if do != nil {
					require.NoError(t, do(t.Context()))
				}
				if q.tool != "" && !j.brief {
					require.Contains(t, tools, q.tool)
					tool := tools[q.tool]
					require.NoError(t, errorOf(tool.Call(t.Context(), mcpserver.Operator([]mcpserver.Tool{tool}), q.arguments)))
				}
			})
		}
	}
}

func TestProblemsCompile(t *testing.T) {
	for _, build := range problems {
		p := build()
		assert.NoError(t, errorOf(p.compile(t.Context())), p.title)
	}
}

func TestAFailedCallHasNoCost(t *testing.T) {
	broken, calls := errors.New("broken"), 0
	failsLater := func(request) (call, clock, error) {
		return func(context.Context) error {
			if calls++; calls > 1 {
				return broken
			}
			return nil
		}, func() (time.Duration, error) { return 0, nil }, nil
	}
	result, err := timeJob(t.Context(), job{arguments: fixed(object{})}, 0, map[string]way{library: failsLater}, options{length: time.Hour})
	require.ErrorIs(t, err, broken)
	assert.Empty(t, result.costs)

	for _, answer := range []string{`{"result":{"isError":true}}`, `{"error":{"code":-32602}}`, `{"result":`} {
		assert.Error(t, errorOf(resultOf([]byte(answer), nil)), answer)
	}
}

func TestVerdicts(t *testing.T) {
	timings := []timing{
		{job: job{name: trivialCall}, costs: map[string]cost{httpMCP: {cpu: 1}}},
		{job: job{name: "rating", coil: "A"}, costs: map[string]cost{library: {cpu: 2}, httpMCP: {cpu: 7.5}, command: {elapsed: 0.004}}},
		{job: job{name: "sizing", coil: "A", search: "fpi"}, costs: map[string]cost{library: {cpu: 12}, command: {elapsed: 0.016}}},
		{job: job{name: "line of #"}, size: 10, costs: map[string]cost{library: {cpu: 1, allocated: 1}}},
		{job: job{name: "line of #"}, size: 100, costs: map[string]cost{library: {cpu: 13, allocated: 9}}},
		{job: job{name: "grid of #", bound: 32}, size: 10, costs: map[string]cost{library: {cpu: 1, allocated: 1}}},
		{job: job{name: "grid of #", bound: 32}, size: 100, costs: map[string]cost{library: {cpu: 30, allocated: 20}}},
	}
	tables := judge(timings)
	assert.Equal(t, [][]string{{"A", "", "", "", "6.0", "", "**2.5**", "**16 ms**"}}, tables[0].rows)
	assert.Equal(t, [][]string{{"line of n", "10 to 100", "**13.0**", "9.0", "12"}, {"grid of n", "10 to 100", "30.0", "20.0", "32"}}, tables[1].rows)
	var verdicts [][]string
	for _, row := range tables[2].rows {
		verdicts = append(verdicts, row[1:])
	}
	assert.Equal(t, [][]string{
		{"1 of 2", "16 ms", "sizing"}, {"1 of 1", "6.0", "sizing"}, {"0 of 1", "2.5", "rating"},
		{"1 of 2", "13.0", "line of 100"}, {"2 of 2", "9.0", "line of 100"},
	}, verdicts)
}

func TestSecondsHaveTwoDigits(t *testing.T) {
	for x, want := range map[float64]string{6.66e-6: "6.7 µs", 38.4e-6: "38 µs", 994e-6: "990 µs", 0.996: "1.0 s", 9.97e-3: "10 ms", 1234: "1,200 s"} {
		assert.Equal(t, want, seconds(x))
	}
}

func TestThePageHasAPlaceForEachTable(t *testing.T) {
	page, err := os.ReadFile("../../" + pagePath)
	require.NoError(t, err)
	all, err := sections()
	require.NoError(t, err)
	tables := append(judge(nil), table{name: "cvode"}, table{name: "sdk"})
	for _, s := range all {
		tables = append(tables, table{name: s.name})
	}
	for _, each := range tables {
		each.header = []string{"New", "table"}
		placed, err := each.placeIn(string(page))
		require.NoError(t, err)
		assert.Contains(t, placed, each.markdown())
		marked := regexp.MustCompile(`(?s)<!-- ` + each.name + ` -->.*<!-- /` + each.name + ` -->`)
		assert.Equal(t, marked.ReplaceAllString(string(page), ""), marked.ReplaceAllString(placed, ""))
	}
}
