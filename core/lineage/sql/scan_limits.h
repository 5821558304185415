#pragma once
#include <cstddef>

/// Past any of these the scanner lists the place as unresolved and goes on; docs/sql.md states them.
namespace nightjar::lineage::sql {

inline constexpr int kMaxNesting = 256;    ///< Brackets within brackets. Blocks take no stack, and have no limit.
inline constexpr int kMaxTextNesting = 8;  ///< SQL within a string within SQL.
inline constexpr std::size_t kMaxTextBytes = std::size_t{1} << 30;
inline constexpr std::size_t kMaxAlternatives = 256;  ///< The values that one variable may have.
inline constexpr std::size_t kMaxClientValueBytes = 4096;

/// Following dynamic SQL may copy this many bytes, and kEffortPerByte more for each byte of input. So a script that
/// doubles a string on every line still takes linear time.
inline constexpr std::size_t kBaseEffort = std::size_t{32} << 20;
inline constexpr std::size_t kEffortPerByte = 256;
inline constexpr std::size_t kEffortToScanByte = 16;

}  // namespace nightjar::lineage::sql
