// How a kernel uses its thread's place along x, and how to give it another.
#pragma once

#include "lint/rewrite/Editor.h"
#include "lint/rewrite/Rewrite.h"

namespace cudalaunch {

inline Expr builtInX(Op op) { return Expr::leaf(op, Type::U32, 0); }

/// `blockIdx.x * blockDim.x + threadIdx.x`, and `gridDim.x * blockDim.x`.
Expr globalIndex();
Expr threadCount();

/// Whether the two are equal under the launch's block, which the code may spell as a number.
bool isSameUnderBlock(const Source &source, const Expr &a, const Expr &b);

/// Whether the kernel names a built-in index along the axis.
bool mentionsAxis(const Source &source, int axis);

/// Every address, condition and value that may show in the kernel's result.
std::vector<Expr> valuesSeenBy(const Kernel &kernel);

/// What a rewritten kernel writes for the thread's index in its block, and for the block's size.
struct IndexTexts {
  std::string thread, width;
};

/// Edits the kernel to use these. Throws a Refusal unless it sees its thread only through the
/// global index and the count of threads.
void reindex(const Source &source, const IndexTexts &texts, Editor &editor);

/// What makes a thread do the work of the one that had `index` as its global index.
Values valuesForIndex(const Expr &index, const Shape &oldBlock, const Shape &oldGrid);

} // namespace cudalaunch
