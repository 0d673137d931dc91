using UdonSharp;
using UnityEngine;

// A* on a grid with walls.
public class PathFinding : UdonSharpBehaviour
{
    public int width = 14, height = 14;
    bool[] walls, closed;
    int[] costs, open;
    int openCount;

    int Cell(int x, int y) => y * width + x;
    bool IsFree(int x, int y) => x >= 0 && y >= 0 && x < width && y < height && !walls[Cell(x, y)];
    int Estimate(int cell) => Mathf.Abs(width - 1 - cell % width) + Mathf.Abs(height - 1 - cell / width);

    int TakeBest()
    {
        int best = 0;
        for (int i = 1; i < openCount; i++)
            if (costs[open[i]] + Estimate(open[i]) < costs[open[best]] + Estimate(open[best])) best = i;
        int cell = open[best];
        open[best] = open[--openCount];
        return cell;
    }

    void Visit(int x, int y, int cost)
    {
        if (!IsFree(x, y) || closed[Cell(x, y)] || cost >= costs[Cell(x, y)]) return;
        if (costs[Cell(x, y)] == int.MaxValue) open[openCount++] = Cell(x, y);
        costs[Cell(x, y)] = cost;
    }

    int Work()
    {
        walls = new bool[width * height];
        closed = new bool[width * height];
        costs = new int[width * height];
        open = new int[width * height];
        for (int y = 0; y < height - 2; y++) walls[Cell(4, y)] = walls[Cell(9, y + 2)] = true;
        for (int i = 0; i < costs.Length; i++) costs[i] = int.MaxValue;
        Visit(0, 0, 0);
        while (openCount > 0)
        {
            int cell = TakeBest(), x = cell % width, y = cell / width;
            if (cell == Cell(width - 1, height - 1)) return costs[cell];
            closed[cell] = true;
            Visit(x + 1, y, costs[cell] + 1);
            Visit(x - 1, y, costs[cell] + 1);
            Visit(x, y + 1, costs[cell] + 1);
            Visit(x, y - 1, costs[cell] + 1);
        }
        return -1;
    }

    [UdonTest]
    public void Run() => Assert.AreEqual(48, Work());
}
