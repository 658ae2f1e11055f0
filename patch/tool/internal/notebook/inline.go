package notebook

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// Colab puts a pasted image into a cell's source, as a data URL. The model is shown
// a token in place of the data, and a token that it sends back becomes the data again.

const (
	dataPrefix  = ";base64,"
	tokenPrefix = "[data-"
	// minData is the length from which data is hidden.
	minData = 256
)

// hideData returns text with a token for the data of each long data URL. If hidden
// is not nil, it gets the data of each token.
func hideData(text string, hidden map[string]string) string {
	parts := strings.Split(text, dataPrefix)
	for i := 1; i < len(parts); i++ {
		rest := strings.TrimLeftFunc(parts[i], isBase64)
		data := parts[i][:len(parts[i])-len(rest)]
		if len(data) < minData {
			continue
		}
		sum := sha256.Sum256([]byte(data))
		token := fmt.Sprintf("%s%x]", tokenPrefix, sum[:6])
		parts[i] = token + rest
		if hidden != nil {
			hidden[token] = data
		}
	}
	return strings.Join(parts, dataPrefix)
}

func isBase64(r rune) bool {
	isLetter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
	return isLetter || '0' <= r && r <= '9' || r == '+' || r == '/' || r == '='
}

// restoreData undoes hideData for the data that is in any cell's source.
func (n *Notebook) restoreData(source string) (string, error) {
	parts := strings.Split(source, dataPrefix+tokenPrefix)
	if len(parts) == 1 {
		return source, nil
	}
	hidden := map[string]string{}
	for _, c := range n.Cells {
		hideData(c.Source, hidden)
	}
	for i := 1; i < len(parts); i++ {
		digits, rest, _ := strings.Cut(parts[i], "]")
		data, ok := hidden[tokenPrefix+digits+"]"]
		if !ok {
			return "", fmt.Errorf("%s%.12s] stands for data that is in no cell of this notebook. To move an image, insert its new cell before you delete the old one", tokenPrefix, digits)
		}
		parts[i] = data + rest
	}
	return strings.Join(parts, dataPrefix), nil
}
