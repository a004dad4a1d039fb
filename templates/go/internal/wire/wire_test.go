package wire

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

type option func(*api.Attribute)

var (
	required  option = func(a *api.Attribute) { a.Flag = api.Required }
	filled    option = func(a *api.Attribute) { a.Flag = api.OptionalComputed }
	computed  option = func(a *api.Attribute) { a.Flag, a.In = api.Computed, api.Read }
	fixed     option = func(a *api.Attribute) { a.OnChange, a.In = api.Replace, a.In&^api.Update }
	unread    option = func(a *api.Attribute) { a.In &^= api.Read }
	secret    option = func(a *api.Attribute) { a.Sensitive = true }
	unordered option = func(a *api.Attribute) { a.Unordered = true }
	added     option = func(a *api.Attribute) { a.ServerAdds = true }
	emptied   option = func(a *api.Attribute) { a.Clear = []string{"empty"} }
	needed    option = func(a *api.Attribute) { a.InEveryUpdate = true }
	anyCase   option = func(a *api.Attribute) { a.AnyCase = true }
	hidesKey  option = func(a *api.Attribute) { a.UnreadKeys = []string{"key"} }
	defaulted option = func(a *api.Attribute) { a.Flag, a.Default = api.OptionalComputed, `"d"` }
	texts     option = func(a *api.Attribute) { a.Elements = []api.Type{api.String} }
)

func with(members ...api.Attribute) option {
	return func(a *api.Attribute) {
		if a.Members = members; a.Type != api.Object {
			a.Elements = []api.Type{api.Object}
		}
	}
}

func field(name string, t api.Type, options ...option) api.Attribute {
	a := api.Attribute{Name: name, Wire: name, Type: t, In: api.Create | api.Update | api.Read}
	for _, apply := range options {
		apply(&a)
	}
	return a
}

func text(name string, options ...option) api.Attribute { return field(name, api.String, options...) }

func root(members ...api.Attribute) api.Attribute { return (&api.Resource{Attributes: members}).Root() }

// parse reads JSON in which ' stands for " and "?" for an unknown value.
func parse(t *testing.T, written string) any {
	t.Helper()
	parsed, err := value.Parse([]byte(strings.ReplaceAll(written, "'", `"`)))
	if err != nil {
		t.Fatal(written, err)
	}
	return unknowns(parsed)
}

func unknowns(v any) any {
	for key, member := range value.Members(v) {
		value.Members(v)[key] = unknowns(member)
	}
	for i, element := range value.Elements(v) {
		value.Elements(v)[i] = unknowns(element)
	}
	if v == "?" {
		return value.Unknown
	}
	return v
}

func expect(t *testing.T, name string, got any, want string) {
	t.Helper()
	if !value.Equal(got, parse(t, want)) {
		t.Errorf("%s: got %s, want %s", name, value.JSON(got), want)
	}
}

func TestDecodeConvertsOnlyWithoutLoss(t *testing.T) {
	byID := func(a *api.Attribute) { a.ReadFrom, a.Elements = "id", []api.Type{api.Integer} }
	for _, c := range []struct {
		a          api.Attribute
		body, want string
	}{
		{field("a", api.Integer), `'9223372036854775807'`, `9223372036854775807`},
		{field("a", api.Integer), `2.0`, `2`},
		{field("a", api.Integer), `''`, `null`},
		{field("a", api.Boolean), `1`, `true`},
		{text("a"), `12345678901234567890`, `'12345678901234567890'`},
		{field("a", api.Set, texts), `['x','x']`, `['x']`},
		{field("a", api.List, texts), `'x'`, `['x']`},
		{field("a", api.Map, texts), `[]`, `null`},
		{field("a", api.List, byID), `[{'id':4,'name':'x'}]`, `[4]`},
		{field("a", api.Integer), `9223372036854775808`, ``},
		{field("a", api.Integer), `'007'`, ``},
		{field("a", api.Number), `1e999999999`, ``},
		{field("a", api.List, with(text("b"))), `[{'b':{'c':1}}]`, ``},
	} {
		got, err := Decode(c.a, parse(t, c.body))
		if c.want == "" && (err == nil || !strings.HasPrefix(err.Error(), "a")) || c.want != "" && err != nil {
			t.Errorf("%s: error %v", c.body, err)
		} else if c.want != "" {
			expect(t, c.body, got, c.want)
		}
	}
}

func TestRefreshShowsOnlyRealDrift(t *testing.T) {
	members := with(text("n", required), text("o"), text("s", unread))
	for name, c := range map[string]struct {
		a                api.Attribute
		prior, got, want string
	}{
		"unset stays unset":    {text("a"), `null`, `'x'`, `null`},
		"lost":                 {text("a"), `'x'`, `null`, `null`},
		"fixed cannot be lost": {text("a", fixed), `'x'`, `null`, `'x'`},
		"default left out":     {text("a", defaulted), `'d'`, `null`, `'d'`},
		"masked":               {text("a", secret), `'x'`, `'ab****'`, `'x'`},
		"secret changed":       {text("a", secret), `'x'`, `'y'`, `'y'`},
		"float64": {field("a", api.Number), `0.33333333333333333333333`, `0.3333333333333333`,
			`0.33333333333333333333333`},
		"64 bits":       {field("a", api.Integer), `9007199254740993`, `9007199254740992`, `9007199254740992`},
		"order matters": {field("a", api.List, texts), `['x','y']`, `['y','x']`, `['y','x']`},
		"order does not": {field("a", api.List, texts, unordered, anyCase), `['X','y']`, `['z','y','x']`,
			`['X','y','z']`},
		"server adds": {field("a", api.List, texts, added), `['x','y']`, `['z','x']`, `['x']`},
		"unread key": {field("a", api.Map, texts, hidesKey), `{'key':'k','u':'1'}`, `{'u':'2'}`,
			`{'key':'k','u':'2'}`},
		"all unread": {field("a", api.Object, with(text("s", unread))), `{'s':'1'}`, `null`, `{'s':'1'}`},
		"secrets follow their element": {field("a", api.List, members),
			`[{'n':'1','o':null,'s':'s1'},{'n':'2','o':null,'s':'s2'}]`, `[{'n':'2','o':'x'}]`,
			`[{'n':'2','o':null,'s':'s2'}]`},
		"the closer element wins": {field("a", api.List, members, unordered),
			`[{'n':'1','o':null},{'n':'1','o':'x'}]`, `[{'n':'1','o':'x'},{'n':'1','o':null}]`,
			`[{'n':'1','o':null},{'n':'1','o':'x'}]`},
	} {
		expect(t, name, Refresh(c.a, parse(t, c.prior), parse(t, c.got)), c.want)
	}
}

func TestRefreshComparesJSONByMeaning(t *testing.T) {
	const prior = `{"b": 1.0, "a": []}`
	for got, same := range map[string]bool{`{"b":1}`: true, `{"b":2}`: false, `{"b":1,"c":1}`: false} {
		if (Refresh(field("a", api.JSON), prior, got) == prior) != same {
			t.Errorf("%s: same should be %v", got, same)
		}
	}
	if Refresh(field("a", api.JSON, added), prior, `{"b":1,"c":1}`) != prior {
		t.Error("a key that the server adds is drift")
	}
}

func TestAdoptGuessesNothingThatCouldReplace(t *testing.T) {
	r := root(text("a"), field("b", api.Boolean), text("c", defaulted), text("d", defaulted, fixed), text("e", secret),
		field("f", api.Object, with(text("g"), text("h", computed))))
	expect(t, "import", Adopt(r, parse(t, `{'a':'','b':false,'e':'***','f':{'h':'x'}}`)),
		`{'a':null,'b':false,'c':'d','d':null,'e':null,'f':null}`)
}

func TestAdoptTakesEmptyJSONForUnset(t *testing.T) {
	r := root(field("a", api.JSON), field("b", api.JSON), field("c", api.JSON), field("d", api.JSON, required))
	expect(t, "import", Adopt(r, parse(t, `{'a':'{}','b':'[]','c':'0','d':'{}'}`)),
		`{'a':null,'b':null,'c':'0','d':'{}'}`)
}

func TestFillKeepsThePlanAndFindsSecretsInEarlierAnswers(t *testing.T) {
	r := root(text("a"), text("b", computed), field("c", api.Object, computed,
		with(text("s", computed, secret), text("t", computed))))
	read, reply := parse(t, `{'a':'other','c':{'s':'','t':'new'}}`), parse(t, `{'c':{'s':'once','t':'old'}}`)
	expect(t, "fill", Fill(r, parse(t, `{'a':'x','b':'?','c':'?'}`), read, reply),
		`{'a':'x','b':null,'c':{'s':'once','t':'new'}}`)
}

func TestUpdateBody(t *testing.T) {
	r := root(text("same"), text("gone", emptied), text("version", computed, needed), text("left", filled),
		field("map", api.Map, texts), field("inner", api.Object, with(text("x"), text("y"))))
	c := Change{
		Planned: parse(t, `{'same':'s','version':'?','left':'?','map':{'a':'1'},'inner':{'x':'1'}}`),
		Prior: parse(t, `{'same':'s','gone':'g','version':'1','left':'old',
			'map':{'a':'1','b':'2'},'inner':{'x':'1','y':'2'}}`),
		OnServer: parse(t, `{'version':'2','left':'now'}`),
	}
	for want, op := range map[string]api.Operation{
		`{'gone':'','version':'2','map':{'a':'1'},'inner':{'x':'1','y':null}}`:          {},
		`{'gone':'','version':'2','map':{'a':'1','b':null},'inner':{'x':'1','y':null}}`: {Encoding: "merge_patch"},
		`{'same':'s','left':'now','gone':'','version':'2',
			'map':{'a':'1'},'inner':{'x':'1','y':null}}`: {WholeBody: true},
	} {
		expect(t, op.Encoding, UpdateBody(r, &op, c), want)
	}
}

func TestEachWayToClear(t *testing.T) {
	ways := func(a *api.Attribute) {
		a.Clear, a.ClearWith = []string{"omit", "null", "empty", "default"}, `{"d":"1"}`
	}
	r, c := root(field("m", api.Map, texts, ways)), Change{Planned: value.Object{}, Prior: parse(t, `{'m':{'k':'v'}}`)}
	for _, want := range []string{`{}`, `{'m':null}`, `{'m':{}}`, `{'m':{'d':'1'}}`} {
		expect(t, "clear", UpdateBody(r, &api.Operation{}, c), want)
		if HasNextClearMethod(r, c) != (c.Attempt < 3) {
			t.Errorf("attempt %d is, or is not, the last", c.Attempt)
		}
		c.Attempt++
	}
	r.Members[0].Merges, c.Attempt = true, 2
	expect(t, "a map that merges", UpdateBody(r, &api.Operation{}, c), `{'m':{'k':null}}`)
}

func TestSendBack(t *testing.T) {
	omitted := func(a *api.Attribute) { a.Clear = []string{"omit"} }
	flat := func(a *api.Attribute) { a.Parents = []string{"p"} }
	byID := func(a *api.Attribute) { a.ReadFrom = "id" }
	r := root(text("name"), text("gone", omitted), text("f", flat), text("owner", byID), text("wrong", unread),
		text("pin", secret),
		field("map", api.Map, texts), field("kids", api.List, with(text("n"), text("id", computed))),
		field("o", api.Object, with(text("x"))))
	c := Change{
		Planned: parse(t, `{'name':'new','f':'1','map':{'a':'1'},'o':{'x':'2'}}`),
		Prior:   parse(t, `{'name':'old','gone':'g','f':'1','map':{'a':'1','b':'2'},'o':{'x':'1'}}`),
		OnServer: parse(t, `{'id':'7','name':'old','gone':'g','p':{'f':'1','u':'2'},'owner':{'id':'4'},'wrong':'w',
			'pin':'','extra':{'key':'***','v':1},
			'map':{'a':'1','b':'2','theirs':'3'},'kids':[{'n':'k','id':'9','u':1}],'o':{'x':'1','u':2}}`),
	}
	op := api.Operation{WholeBody: true, SendBack: true, ReadOnly: []string{"id", "kids.id"}}
	expect(t, "open", UpdateBody(r, &op, c),
		`{'name':'new','p':{'f':'1','u':'2'},'owner':'4','extra':{'v':1},
			'map':{'a':'1','theirs':'3'},'kids':[{'n':'k','u':1}],'o':{'x':'2','u':2}}`)
	op.RefusesUnknown = true
	expect(t, "closed", UpdateBody(r, &op, c),
		`{'name':'new','p':{'f':'1'},'owner':'4','map':{'a':'1','theirs':'3'},'kids':[{'n':'k'}],'o':{'x':'2'}}`)
}

func TestMaskedIsWhatPythonCallsMasked(t *testing.T) {
	text, err := os.ReadFile("testdata/masked.json")
	examples, _ := value.Parse(text)
	for kind, want := range map[string]bool{"masked": true, "plain": false} {
		if err != nil || len(value.Elements(value.At(examples, kind))) == 0 {
			t.Fatal("no examples", err)
		}
		for _, example := range value.Elements(value.At(examples, kind)) {
			if isMasked(example) != want {
				t.Errorf("%q should be %s", example, kind)
			}
		}
	}
}

func TestMeaning(t *testing.T) {
	for _, c := range []struct {
		kind, a, b string
		same       bool
	}{
		{"timestamp", "2031-05-01T09:00:00+02:00", "2031-05-01 07:00:00", true},
		{"timestamp", "2031-05-01T07:00:00.123456Z", "2031-05-01T07:00:00.123Z", true},
		{"timestamp", "2031-05-01T07:00:00.1Z", "2031-05-01T07:00:00.2Z", false},
		{"timestamp", "2031-05-01T09:00:00+02:00", "2031-05-01T09:00:00Z", false},
		{"timestamp", "soon", "later", false},
		{"duration", "1h30m", "5400", true},
		{"duration", "P1DT2H", "26h0m0s", true},
		{"duration", "01:30:00", "PT90M", true},
		{"duration", "P1M", "1m", false},
		{"duration", "5M", "300", false},
		{"duration", "", "0", false},
		{"json", `{"a": 1, "b": [2]}`, `{"b":[2.0],"a":1}`, true},
		{"json", `[1,2]`, `[2,1]`, false},
	} {
		if meansTheSame(c.kind, c.a, c.b) != c.same {
			t.Errorf("%+v", c)
		}
	}
}

func TestARewriteIsUndoneUntilTheValueReallyChanges(t *testing.T) {
	r := root(text("s"), field("m", api.Map, texts), field("l", api.List, texts), field("j", api.JSON))
	ours := `{'s':'A','m':{'k':'v'},'l':['b','a'],'j':'{\"x\":1}'}`
	rewrites := Rewrites{}
	for _, d := range Differences(r, parse(t, ours),
		parse(t, `{'s':'a','m':{'k':'v','added':'1'},'l':['a','b'],'j':'{\"x\":1,\"y\":1}'}`)) {
		if rewrites = rewrites.With(d); !d.IsRecognisable() {
			t.Errorf("%v is not recognised", d.Path)
		}
	}
	expect(t, "again", rewrites.Undo(r, parse(t, ours),
		parse(t, `{'s':'a','m':{'k':'v','added':'2'},'l':['a','b'],'j':'{\"x\":1,\"y\":2}'}`)), ours)
	drifted := `{'s':'b','m':{'k':'v','other':'1'},'l':['a'],'j':'{\"x\":2,\"y\":1}'}`
	expect(t, "drift", rewrites.Undo(r, parse(t, ours), parse(t, drifted)), drifted)
}

func TestPatchIsAgainstWhatTheServerHolds(t *testing.T) {
	flat := func(a *api.Attribute) { a.Parents = []string{"p"} }
	r := root(text("a/b"), field("o", api.Object, with(text("x"), text("y"))), text("f", flat), text("g", flat))
	for _, c := range []struct{ planned, prior, onServer, want string }{
		{`{'a/b':'2'}`, `{'a/b':'1'}`, `{}`, `[{'op':'add','path':'/a~1b','value':'2'}]`},
		{`{'a/b':'2'}`, `{}`, `{'a/b':null}`, `[{'op':'replace','path':'/a~1b','value':'2'}]`},
		{`{'a/b':'2'}`, `{'a/b':'1'}`, `{'a/b':'2'}`, `[]`},
		{`{}`, `{'a/b':'1'}`, `{}`, `[]`},
		{`{}`, `{'a/b':'1'}`, `{'a/b':'1'}`, `[{'op':'remove','path':'/a~1b'}]`},
		{`{'o':{'x':'1'}}`, `{}`, `{'o':{'y':'theirs'}}`, `[{'op':'add','path':'/o/x','value':'1'}]`},
		{`{'f':'1','g':'2'}`, `{}`, `{}`,
			`[{'op':'add','path':'/p','value':{'f':'1'}},{'op':'add','path':'/p/g','value':'2'}]`},
	} {
		expect(t, c.planned+c.onServer, Patch(r, &api.Operation{},
			Change{Planned: parse(t, c.planned), Prior: parse(t, c.prior), OnServer: parse(t, c.onServer)}), c.want)
	}
	whole := Change{Planned: parse(t, `{'o':{'x':'2'}}`), Prior: parse(t, `{'o':{'x':'1'}}`),
		OnServer: parse(t, `{'o':{'x':'1'}}`)}
	expect(t, "listed path", Patch(r, &api.Operation{PatchPaths: []string{"/o"}}, whole),
		`[{'op':'replace','path':'/o','value':{'x':'2'}}]`)
}

func TestFixedChanges(t *testing.T) {
	r := root(text("a", fixed, anyCase), text("d", fixed, defaulted), field("s", api.Set, texts, fixed),
		field("o", api.Object, with(text("x", fixed), text("y"))),
		field("l", api.List, with(text("n"), text("k", fixed))))
	for _, c := range []struct{ config, prior, want string }{
		{`{'a':'X','s':['1','2']}`, `{'a':'x','d':'d','s':['2','1']}`, ``},
		{`{'s':[]}`, `{'a':''}`, ``},
		{`{'a':'?'}`, `{'a':'x'}`, `a`},
		{`{}`, `{'a':'x','d':'e'}`, `a d`},
		{`{}`, `{'o':{'x':'1'}}`, `o.x`},
		{`{'o':{'x':'1','y':'2'}}`, `{'o':{'x':'1'}}`, ``},
		{`{'l':[{'n':'b','k':'2'}]}`, `{'l':[{'n':'a','k':'1'},{'n':'b','k':'2'}]}`, ``},
		{`{'l':[{'n':'b','k':'3'}]}`, `{'l':[{'n':'b','k':'2'}]}`, `l`},
	} {
		var paths []string
		for _, change := range FixedChanges(r, parse(t, c.config), parse(t, c.prior), false) {
			paths = append(paths, strings.Join(change.Path, "."))
		}
		if got := strings.Join(paths, " "); got != c.want {
			t.Errorf("%s after %s: got %q, want %q", c.config, c.prior, got, c.want)
		}
	}
}

func TestUpgrade(t *testing.T) {
	r := root(field("n", api.Integer), text("first_name"), field("j", api.JSON), text("bad"),
		field("o", api.Object, with(field("b", api.Boolean), text("t"))), field("l", api.List, texts))
	state, lost := Upgrade(r,
		parse(t, `{'n':'5','firstname':1,'j':{'a':1},'bad':{'a':1},'o':[{'b':false,'t':'x','z':1}],'l':'x'}`))
	expect(t, "upgrade", state, `{'n':5,'first_name':'1','j':'{\"a\":1}','bad':null,'o':{'b':null,'t':'x'},'l':['x']}`)
	if !slices.Equal(lost, []string{"bad"}) {
		t.Errorf("lost %v", lost)
	}
	present := parse(t, `{'n':0,'first_name':'','j':'{ }','bad':null,'o':{'b':false,'t':''},'l':[]}`)
	if state, _ := Upgrade(r, present); !reflect.DeepEqual(state, present) {
		t.Errorf("state of the present schema became %v", state)
	}
}

func TestSecrets(t *testing.T) {
	r := root(text("a"), field("l", api.List, with(text("s", secret))), field("m", api.Map, texts, hidesKey),
		field("j", api.JSON, secret))
	found := Secrets(r,
		parse(t, `[{'a':'plain','l':[{'s':'one'}],'m':{'key':'two','u':'plain'},'j':'{\"k\":\"three\"}'}]`))
	slices.Sort(found)
	if want := []string{"one", "three", "two", `{"k":"three"}`}; !slices.Equal(found, want) {
		t.Errorf("got %v", found)
	}
}

func TestAnUnsetValueWhoseKeyIsNeededIsSentAsNull(t *testing.T) {
	until := api.Attribute{Name: "until", Wire: "until", In: api.Create | api.Update, NullWhenUnset: true,
		InEveryUpdate: true}
	root := api.Attribute{Type: api.Object, Members: []api.Attribute{until,
		{Name: "note", Wire: "note", In: api.Create}}}
	created, updated := Encode(root, value.Object{}, api.Create), UpdateBody(root, &api.Operation{}, Change{})
	if got := value.JSON([]any{created, updated}); got != `[{"until":null},{"until":null}]` {
		t.Error(got)
	}
}
