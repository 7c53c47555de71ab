package experiment

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/bojanz/currency"
)

// smallNumbers remembers how each [smallNumber] is written, since every plan numbers its blocks and the formatter is slow.
var smallNumbers sync.Map

type smallNumber struct {
	value    int
	language string
}

// localize writes a [Money], [Micropoints], an int or a float64 as a language does, by the
// Unicode CLDR: €2.50 in English is 2,50 € in German. A float64 is rounded to
// one decimal. Any other value, such as a code, is written as it is.
func localize(value any, language string) string {
	if text, ok := value.(string); ok {
		return text
	}
	if n, ok := value.(int); ok && n >= 0 && n <= 100 {
		text, known := smallNumbers.Load(smallNumber{n, language})
		if !known {
			text = localize(float64(n), language)
			smallNumbers.Store(smallNumber{n, language}, text)
		}
		return text.(string)
	}
	// The formatter writes only amounts, so a plain number is one whose currency is hidden.
	formatter, number, code := currency.NewFormatter(currency.NewLocale(language)), "", "USD"
	formatter.CurrencyDisplay, formatter.MinDigits, formatter.MaxDigits = currency.DisplayNone, 0, 1
	switch v := value.(type) {
	case int:
		number = strconv.Itoa(v)
	case float64:
		number = strconv.FormatFloat(v, 'f', -1, 64)
	case Micropoints:
		number, formatter.MaxDigits = strconv.FormatFloat(v.Points(), 'f', -1, 64), 6
	case Money:
		digits := uint8(decimals(v.Currency))
		number, code = v.Decimal(), v.Currency
		formatter.CurrencyDisplay, formatter.MinDigits, formatter.MaxDigits = currency.DisplaySymbol, digits, digits
	default:
		return fmt.Sprint(value)
	}
	amount, err := currency.NewAmount(number, code)
	if err != nil {
		return fmt.Sprint(value) // The currency is no longer in use.
	}
	if _, isMoney := value.(Money); !isMoney {
		// Some languages leave the space and the direction marks that stood beside the currency.
		return strings.Trim(formatter.Format(amount), " \u00a0\u200f")
	}
	return formatter.Format(amount)
}
