#include "ui/kit/core_phrases.h"

#include <QtGlobal>

namespace nightjar::ui {

std::span<const char* const> corePhrases() {
    static constexpr const char* kPhrases[] = {
        QT_TRANSLATE_NOOP("Core", "%1 s"),
    };
    return kPhrases;
}

}  // namespace nightjar::ui
