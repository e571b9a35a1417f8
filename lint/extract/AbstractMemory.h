// Reads and writes through addresses. What the walk follows changes its state; what lies in the
// GPU's memory becomes an Access.
#pragma once

#include "lint/extract/KernelRecorder.h"

namespace cudalaunch {

class AbstractMemory : public Cursor {
public:
  AbstractMemory(Program &walked, Function entry, bool isDevice);

  /// On the device only.
  std::optional<KernelRecorder> kernel;
  /// Makes code that the walk does not follow change whatever it can reach. Otherwise an unknown
  /// stays the same unknown, which is right in all but odd programs: enough for a finding, and not
  /// for a fix.
  bool isStrict = false;
  /// The objects from which something was read that the walk had not put there.
  std::set<Expr> blindReads;

  Expr objectFor(const void *owner);
  Expr newObject(const void *owner);
  Expr newVariable(const clang::VarDecl &variable);
  const clang::VarDecl *variableAt(const Expr &root) const {
    return variables_.lookup(root.hash());
  }
  /// A pointer to host or device memory that nothing else points to.
  Expr newAllocation();
  /// Whether the walk follows what lies there. What it does not follow is in the GPU's memory.
  bool isTracked(const Expr &address) const;

  /// An unknown that is computed from the inputs, which thereby escape.
  template <class T> Expr havoc(T type, std::initializer_list<Expr> inputs) {
    for (const Expr &input : inputs) {
      markEscaped(input);
      expose(input);
    }
    const Expr result = unknown(type);
    if (kernel)
      kernel->provenance.derive(result, inputs);
    return result;
  }
  /// On the device: the result may depend on the value, and on the cells that it points to.
  void markEscaped(const Expr &value);

  Expr convert(const Expr &value, Type type);
  Expr element(const Expr &pointer, const Expr &index, clang::QualType type);

  /// The element lies in an array of the thread's own, and a write to it changes nothing else.
  void noteElement(const Expr &element, const Expr &array, clang::QualType type);

  // With `where`, the user's code does it, and in the GPU's memory it is an Access.
  Expr load(const Expr &address, clang::QualType type, const clang::Expr *where);
  void assign(const Expr &address, clang::QualType type, const Expr &value,
              const clang::Expr *where);
  Access *record(AccessKind kind, const Expr &address, clang::QualType type,
                 const clang::Expr *where);
  /// For an access that has no C++ type.
  Access *record(AccessKind kind, const Expr &address, int64_t bytes, const clang::Stmt &where);
  Expr scalarOf(const Argument &argument);

  Expr read(const Expr &address, Type type, int bytes, bool isVolatile = false);
  void write(const Expr &address, const Expr &value, int bytes);
  /// 0 bytes are all from there on.
  void forget(const Expr &address, int64_t bytes);
  void fill(const Expr &address, clang::QualType type, const std::string &name,
            llvm::function_ref<Expr(const Scalar &, const std::string &)> make);
  Dim3 dim3At(const Expr &address);

  /// On the host: code that the walk does not follow may keep the pointer, and write through it.
  void expose(const Expr &pointer);
  size_t countExposed() const { return exposed_.size(); }
  /// Such code runs.
  void clobber(const Expr &except = {});
  /// It may have changed this object.
  void distrust(const Expr &root);
  /// Forgets the objects that the pointer leads to, directly or through their cells.
  void forgetReachable(const Expr &pointer, bool staysReachable);

  /// What is read from there tells of the device's limits.
  void markDeviceProperties(const Expr &pointer) { deviceProperties_.insert(rootOf(pointer)); }
  bool dependsOnDevice(const Expr &value) const;
  /// What is read from there is the most shared memory that a block can opt in to.
  void markSharedLimit(const Expr &address) { sharedLimits_.insert(address); }
  bool isSharedLimit(const Expr &value) const { return sharedLimits_.contains(value); }

private:
  std::vector<Expr> reachableFrom(std::vector<Expr> pointers) const;
  bool isConstant(const Expr &root) const;
  std::optional<std::pair<int64_t, int64_t>> arrayAround(Expr address) const;

  llvm::DenseMap<const void *, Expr> objects_;
  llvm::DenseMap<uint64_t, const clang::VarDecl *> variables_;
  std::set<Expr> allocations_, exposed_;
  /// The offset and size of the array, for each element whose index is no constant.
  std::map<Expr, std::pair<int64_t, int64_t>> arrays_;
  /// The objects that hold them, and the values that were read.
  std::set<Expr> deviceProperties_, sharedLimits_;
};

} // namespace cudalaunch
