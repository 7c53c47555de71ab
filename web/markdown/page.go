package markdown

import "sync"

// rememberedBytes holds the pages of many studies. When it is used up, all are forgotten.
const rememberedBytes = 8 << 20

var remembered struct {
	sync.Mutex
	pages map[string]string
	bytes int
}

// Page is [HTML] for a text that many participants will be shown, which it converts only once.
func Page(text string) string {
	remembered.Lock()
	page, known := remembered.pages[text]
	remembered.Unlock()
	if known {
		return page
	}
	page = HTML(text)
	remembered.Lock()
	defer remembered.Unlock()
	if remembered.bytes += len(text) + len(page); remembered.pages == nil || remembered.bytes > rememberedBytes {
		remembered.pages, remembered.bytes = map[string]string{}, len(text)+len(page)
	}
	remembered.pages[text] = page
	return page
}
