#pragma once
#include "core/lineage/script/parser.h"

namespace nightjar::lineage::python {

using script::Node;

/// Python's expressions, which are also Jinja's, with filters and tests added.
class ExpressionParser : public script::Parser {
public:
    using Parser::Parser;

    Node expression() override;
    /// Expressions parted by commas, which make a tuple.
    Node expressions();
    /// What a `for` or an assignment binds.
    Node targets();
    Node parameters();
    using Parser::operation;

protected:
    Node parameter();
    bool yields_ = false;

private:
    std::optional<Node> ownPrimary() override;
    bool ownStep(Node& chain) override;
    Node argument() override;
    Node embedded(std::string_view source, int line) override;

    Node sequenceOf(const std::function<Node()>& item);
    Node item();
    Node collection(std::string_view bracket);
    Node clauses(Node result);
    Node subscript();
    void filter(Node& chain);
};

[[nodiscard]] Node parseModule(std::string_view source, int firstLine, script::Trouble& trouble);

}  // namespace nightjar::lineage::python
