// Package misfit words the errors of json.Unmarshal for the author of a document.
package misfit

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/internal/input"
)

// Explain says where and why data could not be unmarshalled. A value that does
// not fit is named by its path from root, and by its line if data has several.
func Explain(root string, data []byte, err error) string {
	wrong, ok := errors.AsType[*json.SemanticError](err)
	if !ok || wrong.GoType == nil {
		if problem := input.Syntax(data); problem != nil {
			return root + ": " + problem.Message
		}
		return fmt.Sprintf("%s: %v", root, err)
	}
	path := root + pathOf(wrong.JSONPointer)
	var line string
	if newline := []byte("\n"); bytes.Contains(bytes.TrimSpace(data), newline) {
		line = fmt.Sprintf(" (line %d)", 1+bytes.Count(data[:wrong.ByteOffset], newline))
	}
	if !errors.Is(err, json.ErrUnknownName) {
		return fmt.Sprintf("%s must be %s%s.", path, describe(wrong.GoType), line)
	}
	fields := fieldsOf(wrong.GoType)
	if likely := input.Suggest(wrong.JSONPointer.LastToken(), fields); likely != "" {
		return fmt.Sprintf("%s is not a known field%s. Did you mean %q?", path, line, likely)
	}
	return fmt.Sprintf("%s is not a known field%s. Choose from %s.", path, line, strings.Join(fields, ", "))
}

func pathOf(pointer jsontext.Pointer) string {
	var path strings.Builder
	for token := range pointer.Tokens() {
		if strings.Trim(token, "0123456789") == "" {
			fmt.Fprintf(&path, "[%.20s]", token)
		} else {
			fmt.Fprintf(&path, ".%.60s", token)
		}
	}
	return path.String()
}

func fieldsOf(t reflect.Type) (fields []string) {
	for _, f := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
			fields = append(fields, name)
		}
	}
	return fields
}

func describe(t reflect.Type) string {
	if reflect.PointerTo(t).Implements(reflect.TypeFor[json.UnmarshalerFrom]()) {
		return "an object" // which keeps the order of its members
	}
	switch t.Kind() {
	case reflect.Array:
		return fmt.Sprintf("an array of %d numbers", t.Len())
	case reflect.Struct:
		return "an object with " + strings.Join(fieldsOf(t), ", ")
	case reflect.Map:
		return "an object"
	case reflect.Slice:
		return "an array"
	case reflect.Float64:
		return "a finite number, without quotes"
	case reflect.Bool:
		return "true or false"
	}
	return "a string, in quotes"
}
