#include "ui/design/highlighter.h"

#include "core/lineage/scan.h"

namespace nightjar::ui {
namespace {

/// What may go on past the end of a line. A block's state is the place of the one that is open.
constexpr std::array<std::pair<QStringView, QStringView>, 5> kSpans{
    {{u"/*", u"*/"}, {u"\"\"\"", u"\"\"\""}, {u"'''", u"'''"}, {u"\"", u"\""}, {u"'", u"'"}}};

constexpr const char* kSqlWords =
    "select|from|where|group|order|by|having|limit|join|left|right|full|inner|outer|cross|on|using|as|and|or|not|in|is|"
    "null|like|between|exists|case|when|then|else|end|union|all|distinct|with|recursive|insert|into|overwrite|values|"
    "update|set|delete|merge|matched|create|replace|drop|alter|truncate|table|view|index|if|temp|temporary|partition|"
    "over|begin|commit|rollback|call|procedure|function|returns|declare|primary|key|default|cast|interval|asc|desc|"
    "copy";
constexpr const char* kShellWords =
    "if|then|elif|else|fi|for|while|until|do|done|case|esac|in|function|export|local|set|source|exit|return";
constexpr const char* kProgramWords =
    "def|class|import|from|as|return|if|elif|else|for|while|in|is|not|and|or|with|try|except|catch|finally|raise|throw|"
    "lambda|None|True|False|null|true|false|new|public|private|static|final|void|val|var|object|package";

}  // namespace

Highlighter::Highlighter(QTextDocument* document) : QSyntaxHighlighter(document) {
    followTheme(this, [this] { rehighlight(); });
}

void Highlighter::setPath(const std::string& path) {
    using enum lineage::Language;
    const auto language = path.ends_with(".toml") ? Python : lineage::languageOf(path, {}).value_or(Shell);
    const bool hasHashComments = language == Shell || language == Python;
    const char* comment = hasHashComments ? R"((?<![\w${])#.*)" : language == Sql ? "--.*" : "//.*";
    const char* opener = language == Sql     ? R"(/\*|')"
                         : language == Shell ? R"((?<!\\)["'])"
                         : hasHashComments   ? R"("""|'''|["'])"
                                             : R"(/\*|"""|["'])";
    const QString pattern = QStringLiteral(R"((%1)|(%2)|(\$\{[^}]*\}|\$\w+|\{\{.*?\}\})|\b(%3)\b|\b(\d+(?:\.\d+)?)\b)")
                                .arg(comment, opener,
                                     language == Sql     ? kSqlWords
                                     : language == Shell ? kShellWords
                                                         : kProgramWords);
    if (pattern == tokens_.pattern()) return;
    tokens_ = QRegularExpression(
        pattern, language == Sql ? QRegularExpression::CaseInsensitiveOption : QRegularExpression::NoPatternOption);
    hasEscapes_ = language != Sql;
    rehighlight();
}

qsizetype Highlighter::continueSpan(const QString& text, qsizetype start, qsizetype from) {
    const int span = currentBlockState();
    const QStringView closer = kSpans[static_cast<std::size_t>(span)].second;
    while (from < text.size() && !QStringView(text).mid(from).startsWith(closer))
        from += hasEscapes_ && text[from] == u'\\' ? 2 : 1;
    if (from < text.size()) setCurrentBlockState(-1);
    const qsizetype end = std::min(text.size(), from + closer.size());
    setFormat(static_cast<int>(start), static_cast<int>(end - start), colourOf(span == 0 ? Tone::Waiting : Tone::Teal));
    return end;
}

void Highlighter::highlightBlock(const QString& text) {
    constexpr qsizetype kLongestLine = 4000;
    constexpr std::array kTones{Tone::Text, Tone::Waiting, Tone::Text, Tone::Warning, Tone::Unknown, Tone::Running};
    setCurrentBlockState(previousBlockState());
    if (tokens_.pattern().isEmpty() || text.size() > kLongestLine) return;
    for (qsizetype at = currentBlockState() < 0 ? 0 : continueSpan(text, 0, 0); at < text.size();) {
        const auto token = tokens_.match(text, at);
        if (!token.hasMatch()) return;
        at = token.capturedEnd();
        if (token.lastCapturedIndex() == 2) {
            const auto span =
                std::ranges::find(kSpans, token.capturedView(), [](const auto& each) { return each.first; });
            setCurrentBlockState(static_cast<int>(span - kSpans.begin()));
            at = continueSpan(text, token.capturedStart(), at);
        } else {
            setFormat(static_cast<int>(token.capturedStart()), static_cast<int>(token.capturedLength()),
                      colourOf(kTones[static_cast<std::size_t>(token.lastCapturedIndex())]));
        }
    }
}

}  // namespace nightjar::ui
