#include "lint/python/Sheet.h"

#include <algorithm>
#include <cctype>
#include <functional>
#include <sstream>

namespace cudalaunch::python {
namespace {

constexpr size_t kEnd = std::string::npos;

/// A directive, or code that is written on one line of the file.
struct Piece {
  Text text;
  int row = kNowhere;
  bool isAnchored = false;

  bool isDirective() const { return text.bytes.starts_with('#'); }
  bool namesKernel() const { return !isDirective() && text.bytes.find("__global__") != kEnd; }
};

bool mayBreakAfter(char byte) { return std::string_view(" \t{}(),;").find(byte) != kEnd; }

/// Joins continued lines and blanks comments, so that code can share a row.
Text withoutComments(const Text &source) {
  const std::string_view bytes = source.bytes;
  Text text;
  char quote = 0;
  for (size_t at = 0; at < bytes.size(); ++at) {
    const std::string_view rest = bytes.substr(at);
    if (rest.starts_with("\\\n")) {
      ++at;
    } else if (!quote && (rest.starts_with("//") || rest.starts_with("/*"))) {
      const size_t end = std::min(rest.find(rest[1] == '/' ? "\n" : "*/", 2), rest.size());
      text.add(' ', source.origins[at]);
      at += rest[1] == '/' ? end - 1 : end + 1;
    } else {
      text.add(rest[0] == '\r' ? ' ' : rest[0], source.origins[at]);
      if (quote && rest[0] == '\\' && rest.size() > 1) {
        ++at;
        text.add(rest[1], source.origins[at]);
      } else if (rest[0] == quote || rest[0] == '\n') {
        quote = 0;
      } else if (!quote && (rest[0] == '"' || rest[0] == '\'')) {
        quote = rest[0];
      }
    }
  }
  return text;
}

std::vector<Piece> split(const Text &text, const Sheet &sheet) {
  std::vector<Piece> pieces;
  bool startsLine = true, isQuoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char byte = text.bytes[at];
    const bool isSpace = std::isspace(static_cast<unsigned char>(byte));
    startsLine |= byte == '\n';
    if (startsLine && isSpace)
      continue;
    const int row =
        isSpace || text.origins[at] == kNowhere ? kNowhere : sheet.rowOf(text.origins[at]);
    isQuoted &= !startsLine;
    if (startsLine || (row != kNowhere && row != pieces.back().row && !isQuoted &&
                       !pieces.back().isDirective() && mayBreakAfter(text.bytes[at - 1])))
      pieces.push_back({{}, row});
    pieces.back().text.add(byte, text.origins[at]);
    isQuoted ^= byte == '"';
    startsLine = false;
  }
  return pieces;
}

/// Anchors the heaviest choice of pieces whose rows do not fall. Kernels outweigh all else.
void anchor(std::vector<Piece> &pieces, int floor) {
  std::vector<size_t> weight(pieces.size()), previous(pieces.size(), kEnd);
  size_t best = kEnd;
  for (size_t at = 0; at < pieces.size(); ++at) {
    if (pieces[at].row < floor)
      continue;
    if (best != kEnd && pieces[best].row <= pieces[at].row)
      previous[at] = best;
    else
      for (size_t other = 0; other < at; ++other)
        if (weight[other] > (previous[at] == kEnd ? 0 : weight[previous[at]]) &&
            pieces[other].row <= pieces[at].row)
          previous[at] = other;
    weight[at] = pieces[at].text.size() + (pieces[at].namesKernel() ? 1 << 20 : 0) +
                 (previous[at] == kEnd ? 0 : weight[previous[at]]);
    if (best == kEnd || weight[at] > weight[best])
      best = at;
  }
  for (; best != kEnd; best = previous[best])
    pieces[best].isAnchored = true;
}

struct Directive {
  std::string name, subject, rest;
};

Directive readDirective(const Piece &piece) {
  Directive directive;
  std::string line = piece.text.bytes.substr(1);
  if (line.starts_with("include"))
    line.insert(7, " ");
  std::istringstream words(line);
  words >> directive.name >> directive.subject;
  std::getline(words, directive.rest);
  // A macro's parameters may hold spaces.
  if (directive.subject.find('(') != kEnd && directive.subject.find(')') == kEnd) {
    const size_t end = directive.rest.find(')') + 1;
    directive.subject += directive.rest.substr(0, end);
    directive.rest.erase(0, end);
  }
  return directive;
}

bool moveToFlags(const Directive &directive, std::vector<std::string> &flags) {
  const std::string &subject = directive.subject;
  if (directive.name == "define")
    flags.push_back("-D" + subject + "=" + directive.rest);
  else if (directive.name == "include" && subject.size() > 2)
    flags.insert(flags.end(), {"-include", subject.substr(1, subject.size() - 2)});
  else
    return directive.name == "pragma";
  return true;
}

/// Wraps the pieces in a namespace, after which their macros are gone.
void isolate(std::vector<Piece> &pieces, const std::string &space,
             std::vector<std::string> &flags) {
  std::string open = "namespace " + space + " {", close = "}";
  std::erase_if(pieces, [&](const Piece &piece) {
    const Directive directive = piece.isDirective() ? readDirective(piece) : Directive{};
    if (directive.name == "define") {
      const std::string name = directive.subject.substr(0, directive.subject.find('('));
      open += R"( _Pragma("push_macro(\")" + name + R"x(\")"))x";
      close += R"( _Pragma("pop_macro(\")" + name + R"x(\")"))x";
    }
    return directive.name == "include" && moveToFlags(directive, flags);
  });
  // C linkage ignores namespaces.
  for (size_t at = 0; at < pieces.size(); ++at) {
    Text &text = pieces[at].text;
    const size_t found = text.bytes.find("extern \"C\"");
    if (found == kEnd)
      continue;
    const size_t next = text.bytes.find_first_not_of(" \t", found + 10);
    const bool isBlock = next != kEnd
                             ? text.bytes[next] == '{'
                             : at + 1 < pieces.size() && pieces[at + 1].text.bytes[0] == '{';
    text = replace(text, "extern \"C\"", Text(isBlock ? "extern \"C++\"" : " "));
  }
  pieces.insert(pieces.begin(), {Text(open)});
  pieces.push_back({Text(close)});
}

void write(const Piece &piece, const Sheet &sheet, std::string &row) {
  if (!row.empty())
    row += ' ';
  bool isQuoted = false;
  for (size_t at = 0; at < piece.text.size(); ++at) {
    const int origin = piece.text.origins[at];
    if (piece.isAnchored && origin != kNowhere && !isQuoted && sheet.rowOf(origin) == piece.row &&
        (row.empty() || mayBreakAfter(row.back())))
      row.resize(std::max<size_t>(row.size(), sheet.columnOf(origin)), ' ');
    row += piece.text.bytes[at];
    isQuoted ^= row.back() == '"' || row.back() == '\'';
  }
}

} // namespace

Sheet::Sheet(std::string_view python) : starts_{0} {
  for (size_t at = 0; at < python.size(); ++at)
    if (python[at] == '\n')
      starts_.push_back(static_cast<int>(at) + 1);
  rows_.resize(starts_.size());
}

int Sheet::rowOf(int offset) const {
  return static_cast<int>(std::ranges::upper_bound(starts_, offset) - starts_.begin()) - 1;
}

Row &Sheet::operator[](int row) {
  rows_.resize(std::max<size_t>(rows_.size(), row + 1));
  return rows_[row];
}

std::string Sheet::text() const {
  std::string all;
  for (const Row &row : rows_)
    all += row.text + "\n";
  return all;
}

int Sheet::place(const Text &source, const std::string &space, const std::set<int> &launchRows,
                 std::vector<std::string> &flags) {
  Sheet draft = *this;
  std::vector<std::string> added;
  std::vector<Piece> pieces = split(withoutComments(source), *this);
  if (!space.empty())
    isolate(pieces, space, added);
  anchor(pieces, floor_);
  auto next = std::ranges::find_if(pieces, &Piece::isAnchored);
  if (next == pieces.end())
    return kNowhere;
  const auto directives = std::count_if(pieces.begin(), next + 1, std::mem_fn(&Piece::isDirective));
  int row = std::max(floor_, next->row - 2 * static_cast<int>(directives));
  int depth = 0, conditionals = 0;
  bool isInside = false;
  const auto advance = [&](int to) {
    for (; row < to; ++row) {
      draft[row].isInsideCode = isInside;
      draft[row].space = space.empty() ? "" : space + "::";
    }
  };
  for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
    if (next <= piece)
      next = std::find_if(piece + 1, pieces.end(), std::mem_fn(&Piece::isAnchored));
    int to = piece->isAnchored ? std::max(row, piece->row) : row;
    while (draft[to].isDirective || (piece->isDirective() && (to == 0 || !draft[to].text.empty() ||
                                                              launchRows.contains(to))))
      ++to;
    if (piece->isDirective()) {
      const Directive directive = readDirective(*piece);
      if (next != pieces.end() && to >= next->row &&
          (!conditionals || directive.name == "pragma") && moveToFlags(directive, added))
        continue;
      conditionals += directive.name.starts_with("if") - (directive.name == "endif");
    } else if (piece->namesKernel() && piece->row != kNowhere && to != piece->row) {
      return kNowhere;
    }
    advance(to);
    write(*piece, *this, draft[row].text);
    draft[row].isDirective = piece->isDirective();
    if (const std::string &code = piece->text.bytes; !piece->isDirective()) {
      depth += static_cast<int>(std::ranges::count(code, '{') - std::ranges::count(code, '}'));
      isInside = depth > !space.empty() || conditionals;
    }
  }
  draft.floor_ = row + 1;
  *this = std::move(draft);
  flags.insert(flags.end(), added.begin(), added.end());
  return row;
}

} // namespace cudalaunch::python
