// What the module reader and the function reader share: ids, and what has been said about them.
#pragma once

#include "binary/decoder.h"

namespace sprv {

class ReadContext {
 public:
  ReadContext(std::span<const uint32_t> words, Module& target)
      : module(target), ids(words[3], words.size()), decoder(words, ids), wordCount_(words.size()) {}

  /// Decodes the next instruction that is not OpLine, OpNoLine or OpNop; null at the end.
  const Decoded* next();
  [[noreturn]] void reject(std::string_view reason) const;

  IdSlot& slot(uint32_t id) { return ids.at(id, current_->offset); }
  Type* resultType();
  /// The values of `operandIds`. One that is not defined yet is null, until `resolveForwardReferences`.
  Span<Inst*> lookUp(std::span<const uint32_t> operandIds);
  bool sawForwardReference() const { return !unresolved_.empty(); }
  /// Registers `inst`, made from the last `lookUp`, as the current instruction.
  void define(Inst* inst);
  /// Gives the current instruction's id to a node that may have other ids too.
  void alias(Inst* node);
  void resolveForwardReferences();
  /// Fails unless `id` is a value that `owner`, a function's number or 0, can see.
  Inst* valueOf(uint32_t id, uint32_t owner, size_t offset);

  void readName();
  void readDecoration();
  void expandDecorationGroups();
  const Decorations* decorationsOf(const IdSlot& target) {
    return target.lastAnnotation ? collectDecorations(target) : nullptr;
  }
  /// Decorations with id operands wait until every id is known.
  bool awaitsIdDecorations(const IdSlot& target) const;
  void applyIdDecorations();
  void checkAnnotatedIds();

  const SourceLocation* location();
  /// For the caller to change.
  SourceLocation& editLocation();

  Module& module;
  IdTable ids;
  Decoder decoder;
  /// The number of the function being read, or 0.
  uint32_t function = 0;

 private:
  struct Annotation {
    DecorationEntry entry;  // its literals are id numbers if `hasIds`
    uint32_t previous;
    bool hasIds;
  };
  struct ForwardReference {
    Inst* user;
    uint32_t operand;
    uint32_t id;
    uint32_t owner;
  };

  void annotate(uint32_t target, Annotation annotation);
  const Decorations* collectDecorations(const IdSlot& target);

  size_t wordCount_;
  const Decoded* current_ = nullptr;
  SmallVector<Inst*, 32> operands_;
  SmallVector<ForwardReference> unresolved_;
  SmallVector<ForwardReference, 16> forwardReferences_;
  SmallVector<Annotation, 64> annotations_;
  SmallVector<uint32_t> idDecorated_;
  SmallVector<Decoded, 1> groupUses_;
  SmallVector<uint32_t, 64> annotatedIds_;
  SourceLocation place_;
  const SourceLocation* sharedPlace_ = nullptr;
  bool placeChanged_ = false;
};

/// Reads from just after `header`, an OpFunction, through its OpFunctionEnd.
void readFunction(ReadContext& context, const Decoded& header);

}  // namespace sprv
