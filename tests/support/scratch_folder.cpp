#include "tests/support/scratch_folder.h"

#include <QFile>

namespace nightjar::test {

ScratchFolder::ScratchFolder(std::initializer_list<std::pair<std::string_view, std::string_view>> files)
    : path_(std::filesystem::canonical(folder_.path().toStdString())) {
    for (const auto& [relative, bytes] : files) write(relative, bytes);
}

QString ScratchFolder::qtPath(std::string_view relative) const {
    return QString::fromStdString(relative.empty() ? path_ : path_ / relative);
}

void ScratchFolder::write(std::string_view relative, std::string_view bytes) const {
    std::filesystem::create_directories((path_ / relative).parent_path());
    QFile file(qtPath(relative));
    if (!file.open(QFile::WriteOnly)) qFatal("cannot write %s", qPrintable(file.fileName()));
    file.write(bytes.data(), static_cast<qint64>(bytes.size()));
}

std::string ScratchFolder::read(std::string_view relative) const {
    QFile file(qtPath(relative));
    return file.open(QFile::ReadOnly) ? file.readAll().toStdString() : std::string();
}

}  // namespace nightjar::test
