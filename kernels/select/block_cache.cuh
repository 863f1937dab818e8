// An allocator for Thrust's scratch that keeps what is freed, and hands it out again.
#ifndef SELECT_BLOCK_CACHE_CUH
#define SELECT_BLOCK_CACHE_CUH

#include <cuda_runtime.h>
#include <stdexcept>
#include <vector>

class BlockCache
{
  public:
    using value_type = char;

    BlockCache() = default;
    BlockCache(const BlockCache &) = delete;
    BlockCache &operator=(const BlockCache &) = delete;

    ~BlockCache()
    {
        for (Block &block : blocks)
            cudaFree(block.memory);
    }

    char *allocate(size_t bytes)
    {
        for (Block &block : blocks)
            if (!block.in_use && block.bytes >= bytes) {
                block.in_use = true;
                return block.memory;
            }
        char *memory = nullptr;
        if (cudaError_t status = cudaMalloc(&memory, bytes))
            throw std::runtime_error(cudaGetErrorString(status));
        blocks.push_back({memory, bytes, true});
        return memory;
    }

    void deallocate(char *memory, size_t)
    {
        for (Block &block : blocks)
            if (block.memory == memory)
                block.in_use = false;
    }

  private:
    struct Block {
        char *memory;
        size_t bytes;
        bool in_use;
    };
    std::vector<Block> blocks;
};

#endif
