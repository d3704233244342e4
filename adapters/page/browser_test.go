package page_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/adapters/page"
	"github.com/coilworks/coilworks/internal/chromiumtest"
	"github.com/coilworks/coilworks/mcpserver/accounts"
)

// A browser is Chromium, worked by its keyboard alone. To keep its screenshots, run
//
//	go test -run Chromium -artifacts -outputdir DIR
type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	t.Helper()
	ctx := chromiumtest.Start(t)
	b := browser{t, ctx}
	b.do(chromedp.EmulateViewport(1280, 860))
	_, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	require.NoError(t, err)

	// A script's error and a breach of the content policy both end up in the console.
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err != nil {
				return
			}
			assert.Contains(t, message.Text, "status of 422")
		}
	}()
	t.Cleanup(func() {
		assert.NoError(t, chromedp.Cancel(ctx))
		<-done
	})
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, steps...))
}

func (b browser) eval(script string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	require.NoError(b.t, err)
	return value
}

func (b browser) await(condition string) {
	b.t.Helper()
	// chromedp.Poll may still address the page before a navigation, and then fails.
	require.Eventually(b.t, func() bool {
		met, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](condition))
		return err == nil && met
	}, time.Minute, 10*time.Millisecond, condition)
}

func (b browser) press(keys string) { b.t.Helper(); b.do(chromedp.KeyEvent(keys)) }

// load takes a step that loads a page, and waits for that page to place its focus.
func (b browser) load(step chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, step)
	require.NoError(b.t, err)
	b.await(`!document.querySelector("[autofocus]") || document.activeElement.hasAttribute("autofocus")`)
}

func (b browser) submit(keys string) { b.t.Helper(); b.load(chromedp.KeyEvent(keys)) }

// tabTo presses Tab until the focus is on the control whose label begins so.
func (b browser) tabTo(label string) {
	b.t.Helper()
	for range 30 {
		focused := b.eval(`{
			const e = document.activeElement;
			e === document.body ? "" : (e.ariaLabel ?? (e.labels?.[0] ?? e).textContent).trim();
		}`)
		if strings.HasPrefix(focused, label) {
			assert.Equal(b.t, "solid", b.eval("getComputedStyle(document.activeElement).outlineStyle"), "the focus on %q must show", label)
			return
		}
		b.press(kb.Tab)
	}
	require.Failf(b.t, "the keyboard cannot reach a control", "%q", label)
}

func (b browser) activate(label string) { b.t.Helper(); b.tabTo(label); b.submit(kb.Enter) }

func (b browser) text(selector string) string {
	b.t.Helper()
	return b.eval(fmt.Sprintf("document.querySelector(%q).innerText", selector))
}

func (b browser) clipboard(setting cdpbrowser.PermissionSetting) {
	b.t.Helper()
	for _, name := range []string{"clipboard-read", "clipboard-write"} {
		_, err := chromedp.CallBrowser(b.ctx, cdpbrowser.SetPermission,
			cdpbrowser.SetPermissionParams{Permission: &cdpbrowser.PermissionDescriptor{Name: name}, Setting: setting})
		require.NoError(b.t, err)
	}
}

func (b browser) screenshot(name string) {
	b.t.Helper()
	assert.Empty(b.t, b.eval(`[...document.querySelectorAll("html, dialog, th, td")].filter(e => e.scrollWidth > e.clientWidth).map(e => e.outerHTML).join()`),
		"%s overflows", name)
	image, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	require.NoError(b.t, err)
	require.NoError(b.t, os.WriteFile(filepath.Join(b.t.ArtifactDir(), name+".png"), image, 0o600))
}

func TestThePageInChromium(t *testing.T) {
	s := newSite(t)
	b := newBrowser(t)

	b.load(chromedp.Navigate(s.URL))
	b.submit(email + kb.Tab + "a guess" + kb.Enter)
	assert.Contains(t, b.text("[role=alert]"), "wrong")
	b.screenshot("sign-in")
	b.submit(password + kb.Enter)
	assert.Empty(t, b.eval("document.cookie"), "scripts cannot read the session")
	b.screenshot("empty")

	b.activate("New connection")
	b.submit(kb.Escape)
	b.activate("New connection")
	b.press("Design assistant, office laptop" + kb.Tab + kb.ArrowRight)
	b.tabTo("Read projects")
	b.press(" ")
	b.tabTo("I accept")
	b.press(" ")
	b.screenshot("new")
	b.activate("Generate token")
	token := b.text("#token")
	assert.Equal(t, http.StatusOK, s.ping(t, token))
	c := s.connections(t)[0]
	assert.Equal(t, 90*24*time.Hour, c.ExpiresAt.Sub(c.CreatedAt))
	assert.Equal(t, "[mcp:calculate mcp:projects:read]", fmt.Sprint(c.Scopes))

	b.clipboard(cdpbrowser.PermissionSettingGranted)
	b.press(kb.Escape + kb.Enter)
	b.await(`document.activeElement.textContent === "Copied"`)
	assert.Equal(t, token, b.eval("navigator.clipboard.readText()"))
	b.screenshot("token")
	b.clipboard(cdpbrowser.PermissionSettingDenied)
	b.tabTo("Copy configuration")
	b.press(kb.Enter)
	b.await(`document.activeElement.textContent.includes("by hand")`)
	assert.JSONEq(t, page.Configuration(s.URL, token), b.eval("getSelection().toString()"))

	b.load(chromedp.Reload())
	assert.NotContains(t, b.text("body"), token)
	assert.Len(t, s.connections(t), 1, "a reload makes no second token")

	b.activate("New REST key")
	b.press("Order system")
	b.tabTo("I accept")
	b.press(" ")
	b.activate("Generate token")
	key := b.text("#token")
	b.activate("I have saved it")
	b.eval(`history.back(), ""`)
	require.Eventually(t, func() bool {
		at, err := chromedp.Run(b.ctx, chromedp.NavigationEntries())
		return err == nil && int(at.CurrentIndex) < len(at.Entries)-1
	}, time.Minute, 10*time.Millisecond)
	b.do(chromedp.WaitVisible(chromedp.CSS("main")))
	assert.NotContains(t, b.text("body"), key, "nor does Back show one again")

	u := s.signIn(t, email)
	u.connect(strings.Repeat("LongName", 6))
	u.connect("Test rig", "scope", "mcp:projects:read", "scope", "mcp:bondgraph")
	b.load(chromedp.Navigate(s.URL))
	b.activate("Revoke Design assistant")
	b.screenshot("revoke")
	b.activate("Revoke")
	assert.Equal(t, http.StatusUnauthorized, s.ping(t, token))
	b.screenshot("list")

	const next = "staggered tubes"
	b.activate("Change password")
	b.screenshot("password")
	b.submit(password + kb.Tab + next + kb.Tab + next + kb.Enter)
	assert.Contains(t, b.text("[role=status]"), "password is changed")

	_, err := s.service.Update(t.Context(), s.owner.ID, accounts.Change{Plan: accounts.Enterprise})
	require.NoError(t, err)
	_, err = chromedp.Call(b.ctx, emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}})
	require.NoError(t, err)
	b.load(chromedp.Navigate(s.URL))
	b.screenshot("dark")
	b.do(chromedp.EmulateViewport(375, 812))
	b.screenshot("phone")
	b.activate("New REST key")
	b.screenshot("phone-new")
	b.activate("Cancel")

	b.activate("Sign out")
	assert.Equal(t, "Sign in", b.text("h1"))
}
