namespace Octway.Client
{
    public sealed partial class ViewReply
    {
        /// <summary>Whether that cell of the map is seen. Any cell may be asked about.</summary>
        public bool IsSeen(Cell cell)
        {
            long column = (long)cell.X - X, row = (long)cell.Y - Y;
            if (column < 0 || column >= Width || row < 0 || row >= Height)
                return false;
            long bit = (row * Width) + column;
            return ((Seen[bit / 8] >> (int)(bit % 8)) & 1) != 0;
        }
    }
}
