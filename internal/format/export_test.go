package format

var RulesPage = rulesPage
