package explain

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode"

	"github.com/patchkit/patchkit/edits/internal/place"
	"github.com/patchkit/patchkit/internal/quote"
)

// spell writes a fix in the edit's terms. It returns "" for one that could not
// be both shown safely and copied exactly.
func (e Edit) spell(fix place.Fix) string {
	switch {
	case len(fix.Old)+len(fix.New) > 2*MaxMessage:
		return ""
	case fix.Old == "":
		return "" // a whole file is not worth printing back
	case e.Terms.Spell != nil:
		spelled := strings.TrimSuffix(e.Terms.Spell(fix), "\n")
		flat := strings.ReplaceAll(spelled, "\n", "")
		if quote.Visible(flat) != flat || !fix.WholeLines {
			return ""
		}
		return spelled
	case e.Terms.Old == "":
		return e.oldText() + ": " + jsonString(fix.Old) + "\n" + e.newText() + ": " + jsonString(fix.New)
	}
	return jsonString(e.oldText()) + ": " + jsonString(fix.Old) + ",\n" + jsonString(e.newText()) + ": " + jsonString(fix.New)
}

// jsonString quotes s with an escape for each character that cannot be seen.
func jsonString(s string) string {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return quote.JSON(strings.TrimSuffix(encoded.String(), "\n"), func(r rune) bool {
		return unicode.IsPrint(r) && !unicode.Is(unicode.Mn, r)
	})
}
